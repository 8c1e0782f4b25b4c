// Shadows of area lights for three.js's WebGPURenderer, on either of its backends.
import * as THREE from "three/webgpu";
import * as glsl from "./glsl.js";
import { attempt, need } from "./patch.js";
import { AreaLightShadow, depthDecoding, giveShadows, RAYS, ShadowMaps } from "./shadow-maps.js";
import { extend, installAreaLights, native } from "./three-webgpu.js";
import * as wgsl from "./wgsl.js";

const { TSL } = THREE;
/** @type {any} */
const ShadowNode = THREE.ShadowNode;

/** @typedef {import("./three-webgpu.js").Node} Node */

/**
 * A texture as the arguments of one call of a native function. WGSL takes a sampler as well.
 * @param {Node} builder
 * @param {Node} texture
 */
function textureArguments(builder, texture) {
  if (builder.renderer.backend.isWebGPUBackend) return [texture, TSL.sampler(texture)];
  // The engine would name a sampler for any type whose name starts as GLSL's do.
  // eslint-disable-next-line no-unused-vars -- the engine treats a function of one parameter differently
  return [Object.assign(new THREE.Node("texture"), { texture, generate: (/** @type {Node} */ writer, /** @type {string} */ _) => texture.build(writer, "texture") })];
}

/** @type {(fragment: (builder: Node) => Node, uniforms: object) => any} */
const quadMaterial = (fragment, uniforms) => Object.assign(new THREE.NodeMaterial(), { fragmentNode: TSL.Fn(fragment)(), uniforms });

/** @type {import("./shadow-maps.js").Backend} */
const backend = {
  array: () => new THREE.RenderTarget(1, 1, { depth: 2 }),
  Target: THREE.RenderTarget,
  decoder({ shadowNode: { decoder }, camera }, { reversedDepthBuffer, logarithmicDepthBuffer }) {
    decoder.uniforms.decoding.value = depthDecoding(camera, reversedDepthBuffer, logarithmicDepthBuffer && [camera.near, 0]);
    return decoder;
  },
  halver(finer, pitch) {
    const zoom = TSL.uniform(1), spacing = TSL.uniform(pitch);
    return quadMaterial((builder) => native(builder, glsl.ltcfit_shadow_texel, wgsl.ltcfit_shadow_texel)(
      ...textureArguments(builder, TSL.texture(finer)), builder.renderer.backend.isWebGPUBackend ? TSL.uv().flipY() : TSL.uv(), spacing, zoom), { zoom });
  },
};

/** @type {WeakMap<object, {maps: ShadowMaps, texture: Node}>} */
const kept = new WeakMap();

/** @param {any} renderer */
function mapsOf(renderer) {
  if (!kept.has(renderer)) {
    const maps = new ShadowMaps(backend);
    kept.set(renderer, { maps, texture: TSL.texture(maps.levels.texture) });
  }
  return kept.get(renderer);
}

/** Has the engine draw a light's depths. Its value is 1, since each layer gets a shadow of its own. */
class MapNode extends ShadowNode {
  map = TSL.uniform(new THREE.Vector4()).setGroup(TSL.renderGroup);
  look = TSL.uniform(new THREE.Vector3()).setGroup(TSL.renderGroup);

  /** @param {any} light @param {AreaLightShadow} shadow */
  constructor(light, shadow) {
    super(light, shadow);
  }

  setup() {
    return TSL.float(1);
  }

  /** The engine disposes of the map whenever the light stops casting. */
  #makeMap() {
    const depthTexture = new THREE.DepthTexture(1, 1), decoding = TSL.uniform(new THREE.Vector4());
    this.shadowMap = new THREE.RenderTarget(1, 1, { depthTexture, format: THREE.RedFormat });
    this.decoder?.dispose();
    this.decoder = quadMaterial((builder) =>
      native(builder, glsl.ltcfit_caster_texel, wgsl.ltcfit_caster_texel)(TSL.texture(depthTexture, TSL.uv().flipY()).r, decoding), { decoding });
    Object.assign(this.shadow, { map: this.shadowMap, needsUpdate: true });
  }

  /**
   * The engine draws back faces into its maps, which would let light in wherever a caster touches the ground.
   * @param {{renderer: any}} frame
   */
  renderShadow(frame) {
    const draw = frame.renderer.getRenderObjectFunction();
    frame.renderer.setRenderObjectFunction((/** @type {any[]} */ ...given) => {
      const material = given[4], { shadowSide } = material;
      material.shadowSide ??= THREE.DoubleSide;
      draw(...given);
      material.shadowSide = shadowSide;
    });
    super.renderShadow(frame);
  }

  vsmPass() {}

  /** @param {{renderer: any}} frame */
  updateBefore(frame) {
    const { renderer } = frame, { maps, texture } = mapsOf(renderer);
    if (!this.shadowMap) this.#makeMap();
    Object.assign(this.shadow.camera, { coordinateSystem: renderer.coordinateSystem, _reversedDepth: renderer.reversedDepthBuffer });
    if (super.updateBefore(frame) === false) return false; // the engine is only compiling
    maps.update(renderer, this.light, { map: this.map.value, look: this.look.value });
    this.look.value.y = renderer.backend.isWebGPUBackend ? -1 : 1;
    texture.value = maps.levels.texture;
    return true;
  }
}

/** @type {import("./three-webgpu.js").Feature} */
function feature({ light }, builder) {
  if (!light.castShadow || !builder.object.receiveShadow || !builder.renderer.shadowMap.enabled) return undefined;
  // The engine would skip objects that have not changed, and leave them bound to maps that have been replaced.
  builder.observer.hasNode = true;
  const { map, look } = light.shadow.shadowNode, maps = () => textureArguments(builder, mapsOf(builder.renderer).texture);
  let marched;
  return {
    filter(surface, place, matte) {
      if (matte) marched = native(builder, glsl.ltcfit_light_shadow, wgsl.ltcfit_light_shadow)(...maps(), map, look, TSL.normalViewGeometry, ...place).toConst();
      return native(builder, glsl.ltcfit_unshadowed, wgsl.ltcfit_unshadowed)(marched, ...maps(), surface, TSL.int(RAYS));
    },
  };
}

/** @type {import("./install.js").Installation | undefined} */
let outcome;

/** @param {any} light */
function shadowOf(light) {
  const shadow = new AreaLightShadow();
  return Object.assign(shadow, { shadowNode: outcome.installed ? new MapNode(light, shadow) : TSL.float(1) });
}

function patch() {
  const { renderShadow, updateBefore } = ShadowNode.prototype;
  need(renderShadow && updateBefore && TSL.normalViewGeometry, "ShadowNode's renderShadow and updateBefore, or normalViewGeometry");
  extend(feature);
}

export function installAreaLightShadows() {
  if (!outcome) {
    outcome = installAreaLights();
    if (outcome.installed) outcome = attempt(patch, undefined, "cast no shadows");
    giveShadows(shadowOf);
  }
  return outcome;
}
