// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// Keeps a prefiltered copy of each light's picture, as `ltcfit pyramid` would make it, in a layer of an array texture.
import { Matrix3, Vector2, Vector4 } from "three";
import { Levels } from "./area-lights-levels.js";

/** Of a layer, in texels. */
export const SIDE = 512;
const MOST_READS = 16; // of the original along each axis, for one texel

/**
 * The uniforms of a material that draws each texel as a weighted grid of reads; see ltc_prefilter_read.
 * @typedef {{ zoom: Vector2, grid: Vector4, middle: number, placing: Matrix3 }} Resampling
 */

/**
 * A picture as a light shows it. It fills a corner of its layer, and mirror images fill the rest. So its texels are
 * nearly square on the light, and every level reads as if the picture ended at its edges.
 * @typedef {{ map: any, width: number, height: number, layer: number, material: any, state?: string }} Picture
 */

/** @returns {Resampling} */
export const copying = () => ({ zoom: new Vector2(1, 1), grid: new Vector4(1, 1, 0, 0), middle: 1, placing: new Matrix3() });

/**
 * The weights 1 3 4 4 3 1, as three bilinear reads along each axis.
 * @param {number} level
 * @returns {Resampling}
 */
function halving(level) {
  const spacing = 1.75 / (SIDE >> (level - 1));
  return { ...copying(), grid: new Vector4(3, 3, spacing, spacing), middle: 2 };
}

/**
 * The mean of the original over each texel. Our rows run down, and a mesh's run up.
 * @param {Picture} picture
 * @returns {Resampling}
 */
function averaging({ map, width, height }) {
  const image = map.image ?? {}, [a, b, , c, d] = map.matrix.elements;
  const original = new Vector2(image.videoWidth || image.displayWidth || image.width, image.videoHeight || image.displayHeight || image.height);
  const [across, down] = [Math.hypot(a * original.x, b * original.y) / width, Math.hypot(c * original.x, d * original.y) / height]
    .map((texels) => Math.min(Math.ceil(texels) || 1, MOST_READS));
  return {
    zoom: new Vector2(SIDE / width, SIDE / height),
    grid: new Vector4(across, down, 1 / (across * width), 1 / (down * height)),
    middle: 1,
    placing: new Matrix3(1, 0, 0, 0, -1, 1, 0, 0, 1).premultiply(map.matrix),
  };
}

/**
 * Changes whenever a texture would be drawn otherwise. Nothing tells when the GPU has written to one.
 * @param {any} map
 * @param {number} frame
 */
function stateOf(map, frame) {
  if (map.isVideoTexture) map.update();
  if (map.matrixAutoUpdate) map.updateMatrix();
  const unknown = map.isRenderTargetTexture || map.isFramebufferTexture || map.isExternalTexture || map.isStorageTexture;
  return String([map.version, unknown && frame, map.matrix.elements]);
}

/** @type {(ratio: number) => number} A power of two near SIDE x ratio, from 1 to SIDE. */
const sideFor = (ratio) => SIDE >> Math.min(Math.max(Math.round(-Math.log2(Math.abs(ratio))) || 0, 0), Math.log2(SIDE));

/** One renderer's pictures. Lights of like proportions that show the same texture share a layer. */
export class Pictures {
  /** @type {Map<any, Picture>} */
  #shown = new Map();
  /** @type {any[]} */
  #halvers = [];
  #resampler;

  /**
   * @param {any} array
   * @param {any} Target These two are as for Levels.
   * @param {(texture: any) => any} resampler Makes a material that reads this texture, with a Resampling's `uniforms`.
   */
  constructor(array, Target, resampler) {
    this.levels = new Levels(SIDE, array, Target);
    this.#resampler = resampler;
  }

  /**
   * Makes room for this many pictures. Returns true if the texture is new, and so has to be bound anew.
   * @param {number} count
   */
  reserve(count) {
    const emptied = this.levels.reserve(count);
    if (emptied) this.#shown.forEach((picture) => delete picture.state);
    return emptied;
  }

  /**
   * Brings a light's picture up to date, and sets `place` to its width, height and layer. Without a map, the width is 0.
   * @param {any} renderer
   * @param {any} light
   * @param {number} frame
   * @param {import("three").Vector3} place
   */
  update(renderer, light, frame, place) {
    const { map } = light, [width, height] = [sideFor(light.width / light.height), sideFor(light.height / light.width)];
    const fits = (/** @type {Picture | undefined} */ picture) => picture?.map === map && picture.width === width && picture.height === height;
    if (!fits(this.#shown.get(light))) {
      this.#forget(light);
      if (!map) return place.set(0, 0, 0);
      const others = [...this.#shown.values()];
      let layer = 0;
      while (others.some((other) => other.layer === layer)) layer++;
      this.#shown.set(light, others.find(fits) ?? { map, width, height, layer, material: this.#resampler(map) });
      light.addEventListener("dispose", this.#onDispose);
    }
    const picture = this.#shown.get(light);
    for (const each of this.reserve(picture.layer + 1) ? this.#shown.values() : [picture]) {
      if (each.state !== stateOf(each.map, frame)) this.#prefilter(renderer, each, frame);
    }
    return place.set(width, height, picture.layer);
  }

  /**
   * @param {any} renderer
   * @param {Picture} picture
   * @param {number} frame
   */
  #prefilter(renderer, picture, frame) {
    this.levels.fill(renderer, picture.layer, (level, finer) => {
      const material = level ? (this.#halvers[level] ??= this.#resampler(finer)) : picture.material;
      for (const [name, value] of Object.entries(level ? halving(level) : averaging(picture))) material.uniforms[name].value = value;
      return material;
    });
    picture.state = stateOf(picture.map, frame);
  }

  /** @param {any} light */
  #forget(light) {
    const picture = this.#shown.get(light);
    this.#shown.delete(light);
    light.removeEventListener("dispose", this.#onDispose);
    if (![...this.#shown.values()].includes(picture)) picture?.material.dispose();
  }

  #onDispose = (/** @type {{target: any}} */ { target }) => this.#forget(target);
}
