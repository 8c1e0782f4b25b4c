// The shadow maps of area lights, for both of three.js's renderers. The engine draws each light's depths as it does a
// spot light's, and ShadowMaps prefilters them into the layers of one texture.
import { HalfFloatType, MathUtils, PerspectiveCamera, RectAreaLight, Sphere, SpotLight, Vector2, Vector3, Vector4 } from "three";
import { Levels } from "./levels.js";

/** For each glossy layer and for the diffuse one. */
export const RAYS = 5;
const WIDEST = 2 ** 1.5; // the tangent of half of a fitted field of view
const FAR_NEARNESS = 1 / 64; // see ltc_caster_texel
const SHAPES = { disk: 1, sphere: 2, tube: 3 };

const LightShadow = Object.getPrototypeOf(new SpotLight().shadow.constructor); // which older versions do not export
const mapSize = new Vector2(1024, 1024); // of every light, since their maps are layers of one texture
const squareSize = () => mapSize.setScalar(MathUtils.floorPowerOfTwo(Math.max(mapSize.x, 4)));
const bounds = new Sphere(), [right, up, back] = [0, 0, 0].map(() => new Vector3());

/**
 * The field of view that holds every caster and its penumbra. It changes in steps, so that shadows do not crawl.
 * @param {any} light
 * @param {any} camera
 */
function fittedFov(light, camera) {
  let scene = light, angle = 0;
  while (scene.parent) scene = scene.parent;
  scene.traverseVisible((/** @type {any} */ object) => {
    if (!object.castShadow || !object.geometry) return;
    const owner = object.boundingSphere === undefined ? object.geometry : object;
    if (!owner.boundingSphere) owner.computeBoundingSphere();
    const { center, radius } = bounds.copy(owner.boundingSphere).applyMatrix4(object.matrixWorld).applyMatrix4(camera.matrixWorldInverse);
    // An object that is never culled may lie outside its bounds.
    const reach = object.frustumCulled ? radius + Math.hypot(light.width, light.height) / 2 : Infinity;
    const aside = Math.max(Math.abs(center.x), Math.abs(center.y));
    if (center.z < reach) angle = Math.max(angle, Math.atan2(aside, -center.z) + Math.asin(Math.min(reach / Math.hypot(aside, center.z), 1)));
  });
  // Shadows fade out in the outer tenth.
  const tangent = Math.tan(MathUtils.clamp(angle, 0.02, 1.5)) / 0.9;
  return 2 * MathUtils.RAD2DEG * Math.atan(Math.min(2 ** (Math.ceil(2 * Math.log2(tangent)) / 2), WIDEST));
}

/** What `light.shadow` is for an area light. */
export class AreaLightShadow extends LightShadow {
  /** @type {number | null} In degrees, or null to fit the casters. */
  fov = null;
  /** Counts the times that the map has been drawn, or is 0 while there is none. */
  version = 0;

  constructor() {
    super(new PerspectiveCamera(90, 1, 0.1, 500));
    Object.defineProperty(this, "mapSize", { get: squareSize, set: (/** @type {Vector2} */ size) => { mapSize.copy(size); } });
  }

  /** @param {any} light */
  updateMatrices(light) {
    const { camera } = this;
    right.setFromMatrixColumn(light.matrixWorld, 0).normalize();
    up.setFromMatrixColumn(light.matrixWorld, 1).normalize();
    camera.quaternion.setFromRotationMatrix(this.matrix.makeBasis(right, up, back.crossVectors(right, up)));
    camera.position.setFromMatrixPosition(light.matrixWorld);
    camera.updateMatrixWorld();
    camera.fov = this.fov ?? fittedFov(light, camera);
    camera.updateProjectionMatrix();
    this.matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.getFrustum().setFromProjectionMatrix(this.matrix, camera.coordinateSystem, camera.reversedDepth);
    this.version++;
  }

  /** @param {AreaLightShadow} source */
  copy(source) {
    this.fov = source.fov;
    return super.copy(source);
  }

  dispose() {
    super.dispose();
    this.version = 0;
  }
}

/**
 * Gives every area light a `shadow`, which is made when it is first asked for.
 * @param {(light: any) => AreaLightShadow} make
 */
export function giveShadows(make) {
  const { prototype } = RectAreaLight, { copy, dispose } = prototype;
  Object.defineProperty(prototype, "shadow", {
    configurable: true,
    get() {
      return Object.defineProperty(this, "shadow", { value: make(this), configurable: true }).shadow;
    },
  });
  prototype.copy = function (source, recursive) {
    this.shadow.copy(source.shadow);
    return copy.call(this, source, recursive);
  };
  prototype.dispose = function () {
    dispose.call(this);
    this.shadow.dispose();
  };
}

/**
 * What ltc_caster_texel needs to read a camera's depths.
 * @param {any} camera
 * @param {boolean} reversed
 * @param {number[] | false} logarithmic The scale and shift of a buffer in which depth = scale (2^(c value) - shift).
 */
export function depthDecoding({ near, far }, reversed, logarithmic) {
  const nearest = (FAR_NEARNESS * far) / near;
  if (logarithmic) return new Vector4(0, (FAR_NEARNESS * far) / logarithmic[0], Math.log2(far / logarithmic[0] + logarithmic[1]), logarithmic[1]);
  return reversed ? new Vector4(FAR_NEARNESS, nearest - FAR_NEARNESS, 0, 0) : new Vector4(nearest, FAR_NEARNESS - nearest, 0, 0);
}

/**
 * What a renderer's module supplies.
 * @typedef {object} Backend
 * @property {() => any} array Makes the render target for Levels.
 * @property {any} Target The renderer's class of plain render targets.
 * @property {(shadow: any, renderer: any) => any} decoder The material that draws ltc_caster_texel for a shadow's map.
 * @property {(finer: any, pitch: number) => any} halver Makes one that draws ltc_shadow_texel, with `uniforms.zoom`.
 */

/** @type {(light: any) => boolean} */
const isCasting = ({ castShadow, parent, shadow }) => castShadow && parent && shadow.version > 0;

/** @type {(shadow: AreaLightShadow) => number} */
const zoomOf = ({ camera }) => 0.5 * camera.projectionMatrix.elements[0];

/** One renderer's prefiltered maps. */
export class ShadowMaps {
  /** @type {{light: any, version: number}[]} What each layer holds. */
  #layers = [];
  /** @type {any[]} */
  #halvers = [];
  /** @type {any} */
  #casters;
  #backend;

  /** @param {Backend} backend */
  constructor(backend) {
    this.#backend = backend;
    this.#allocate();
  }

  /** Makes the textures anew if they are of the wrong size. Returns whether it has. */
  #allocate() {
    const side = squareSize().x / 2;
    if (this.levels?.array.width === side && this.levels.array.depth >= this.#layers.length) return false;
    for (const old of [this.levels, this.#casters, ...this.#halvers.splice(0)]) old?.dispose();
    const { array, Target } = this.#backend;
    this.levels = new Levels(side, array(), Target);
    this.levels.reserve(this.#layers.length);
    this.#casters = new Target(2 * side, 2 * side, { type: HalfFloatType, depthBuffer: false });
    return true;
  }

  /**
   * Brings a light's layer up to date, and sets the vectors that ltc_light_shadow takes, all but `look.y`.
   * @param {any} renderer
   * @param {any} light
   * @param {{map: Vector4, look: Vector3}} settings
   */
  update(renderer, light, { map, look }) {
    const layers = this.#layers, { shadow } = light;
    let layer = layers.findIndex((held) => held.light === light);
    if (layer < 0) {
      layer = layers.findIndex((held) => !isCasting(held.light));
      if (layer < 0) layer = layers.length;
      layers[layer] = { light, version: 0 };
    }
    if (this.#allocate()) layers.forEach((_, each) => this.#prefilter(renderer, each));
    else if (layers[layer].version !== shadow.version) this.#prefilter(renderer, layer);
    map.set(layer, this.levels.array.width, zoomOf(shadow), FAR_NEARNESS * shadow.camera.far);
    look.x = isCasting(light) && light.width * light.height ? shadow.intensity : 0;
    look.z = SHAPES[light.shape] ?? 0;
  }

  /**
   * @param {any} renderer
   * @param {number} layer
   */
  #prefilter(renderer, layer) {
    const held = this.#layers[layer], { shadow } = held.light, { levels } = this;
    held.version = isCasting(held.light) ? shadow.version : 0;
    if (!held.version) return;
    levels.fill(renderer, layer, (level, finer = this.#casters.texture) => {
      if (!level) levels.draw(renderer, this.#backend.decoder(shadow, renderer), this.#casters);
      const halver = (this.#halvers[level] ??= this.#backend.halver(finer, 2 ** level / mapSize.x));
      halver.uniforms.zoom.value = zoomOf(shadow);
      return halver;
    });
  }
}
