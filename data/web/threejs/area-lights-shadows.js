// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// Shadows of area lights for three.js's WebGLRenderer.
import {
  BatchedMesh, DepthTexture, DoubleSide, Mesh, NearestFilter, NoBlending, ShaderChunk, ShaderMaterial, Vector3, Vector4,
  WebGLArrayRenderTarget, WebGLRenderTarget,
} from "three";
import * as glsl from "./area-lights-glsl.js";
import { attempt, link, needWords } from "./area-lights-shared.js";
import { AreaLightShadow, depthDecoding, giveShadows, RAYS, ShadowMaps } from "./area-lights-shadow-maps.js";
import { beforeLighting, shareUniform } from "./area-lights-frame.js";
import { extend, installAreaLights } from "./area-lights.js";

/** @type {WeakSet<object>} Those of area lights' shadows. */
const cameras = new WeakSet();

class WebGLShadow extends AreaLightShadow {
  /** This is what keeps the engine from blurring the map under VSMShadowMap. */
  isPointLightShadow = true;

  constructor() {
    super();
    // Older versions keep no depth texture, and make a map just before they draw it.
    let map = null;
    Object.defineProperty(this, "map", {
      get: () => map,
      set(target) {
        map = target;
        if (map) map.depthTexture ??= new DepthTexture(map.width, map.height);
      },
    });
  }

  /** The engine asks this before it draws. Older versions would then keep a map of the wrong size. */
  getFrameExtents() {
    if (this.map && this.map.width !== this.mapSize.x) {
      this.map.dispose();
      this.map = null;
    }
    return super.getFrameExtents();
  }

  /** @param {any} light */
  updateMatrices(light) {
    Object.assign(this.map?.depthTexture ?? {}, { compareFunction: null, minFilter: NearestFilter, magFilter: NearestFilter });
    super.updateMatrices(light);
    cameras.add(this.camera);
  }
}

/** The engine draws back faces into its maps, which would let light in wherever a caster touches the ground. */
function drawBothSides() {
  for (const { prototype } of [Mesh, BatchedMesh]) {
    const { onBeforeShadow } = prototype;
    prototype.onBeforeShadow = function (...given) {
      const [, , , camera, , depthMaterial, group] = given;
      if (cameras.has(camera)) depthMaterial.side = (group ? this.material[group.materialIndex] : this.material).shadowSide ?? DoubleSide;
      onBeforeShadow.apply(this, given);
    };
  }
}

/**
 * @param {import("./area-lights-shared.js").Declaration} declaration
 * @param {string} call It may use `source`, `at`, `zoom`, `pitch` and `decoding`.
 * @param {Record<string, any>} values
 */
const quadMaterial = (declaration, call, values) => new ShaderMaterial({
  precision: "highp",
  blending: NoBlending,
  uniforms: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])),
  vertexShader: "varying vec2 at; void main() { at = uv; gl_Position = vec4(position, 1.0); }",
  fragmentShader: /* glsl */ `${link([declaration])}
uniform sampler2D source;
uniform float zoom, pitch;
uniform vec4 decoding;
varying vec2 at;
void main() { gl_FragColor = ${call}; }`,
});

/** @type {any} */
let decoder;

/** @type {import("./area-lights-shadow-maps.js").Backend} */
const backend = {
  array: () => new WebGLArrayRenderTarget(),
  Target: WebGLRenderTarget,
  decoder({ map, camera }, { capabilities }) {
    decoder ??= quadMaterial(glsl.ltcfit_caster_texel, "ltcfit_caster_texel(textureLod(source, at, 0.0).r, decoding)", { source: null, decoding: null });
    decoder.uniforms.source.value = map.depthTexture;
    decoder.uniforms.decoding.value = depthDecoding(camera, camera.reversedDepth, capabilities.logarithmicDepthBuffer && [1, 1]);
    return decoder;
  },
  halver: (source, pitch) => quadMaterial(glsl.ltcfit_shadow_texel, "ltcfit_shadow_texel(source, at, pitch, zoom)", { source, pitch, zoom: 1 }),
};

/** @type {import("./area-lights.js").Feature} */
const feature = {
  needs: [glsl.ltcfit_light_shadow, glsl.ltcfit_unshadowed],
  declarations: /* glsl */ `
struct LtcfitCaster { vec4 map; vec3 look; };
uniform LtcfitCaster ltcfit_casters[NUM_RECT_AREA_LIGHTS];
uniform highp sampler2DArray ltcfit_shadow_maps[1];
LtcfitShadow ltcfit_marched; // for the diffuse layer, which comes first`,
  filter: /* glsl */ `
  if (receiveShadow && ltcfit_casters[light].look.x > 0.0) {
    #ifdef FLAT_SHADED
      vec3 facing = surface.space[0].up;
    #else
      vec3 facing = normalize(vNormal);
    #endif
    if (matte) ltcfit_marched = ltcfit_light_shadow(ltcfit_shadow_maps[0], ltcfit_casters[light].map, ltcfit_casters[light].look, facing, center, u, v);
    passed *= ltcfit_unshadowed(ltcfit_marched, ltcfit_shadow_maps[0], surface, ${RAYS});
  }`,
};

/** @type {Record<number, {map: Vector4, look: Vector3}>} */
const casters = {};
const levels = { length: 1, 0: null };

/** @type {WeakMap<object, ShadowMaps>} By a renderer's `state`, which it makes anew when it has lost its context. */
const kept = new WeakMap();

/** @type {import("./area-lights-frame.js").Update} */
function update(lights, renderer) {
  levels[0] = null;
  lights.forEach((light, i) => {
    casters[i] ??= { map: new Vector4(), look: new Vector3(0, 1, 0) };
    casters[i].look.x = 0;
    if (!light.castShadow || !renderer.shadowMap.enabled) return;
    if (!kept.has(renderer.state)) kept.set(renderer.state, new ShadowMaps(backend));
    kept.get(renderer.state).update(renderer, light, casters[i]);
    levels[0] = kept.get(renderer.state).levels.texture;
  });
}

/** @type {import("./area-lights-webgpu.js").Installation | undefined} */
let outcome;

function patch() {
  needWords(ShaderChunk.lights_pars_begin + ShaderChunk.normal_pars_fragment, "its chunks", "receiveShadow vNormal");
  extend(feature);
  drawBothSides();
  shareUniform("ltcfit_casters", casters);
  shareUniform("ltcfit_shadow_maps", levels);
  beforeLighting(update);
}

export function installAreaLightShadows() {
  if (!outcome) {
    outcome = installAreaLights();
    if (outcome.installed) outcome = attempt(patch, undefined, "cast no shadows");
    giveShadows(() => Object.assign(new WebGLShadow(), { autoUpdate: outcome.installed }));
  }
  return outcome;
}
