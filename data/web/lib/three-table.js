// The table's textures, as three.js's module RectAreaLightTexturesLib.js gives them.
import { DataTexture, DataUtils, FloatType, HalfFloatType, LinearFilter, RGBAFormat } from "three";
import { SIZE, tableTexels } from "./table.js";

/**
 * A spherical cap's cosine integral above the horizon, over pi `length`. Only users' own shaders read it.
 * @param {number} z The cosine of its axis.
 * @param {number} length The squared sine of its half-angle.
 */
function capShare(z, length) {
  if (z * z >= length) return Math.max(z, 0);
  const root = Math.sqrt(length - z * z), cosine = Math.sqrt(1 - length);
  return Math.max((z * Math.atan2(root, -z * cosine) + (Math.atan2(root, cosine) - cosine * root) / length) / Math.PI, 0);
}

/** @param {Float32Array} floats */
function textures(floats) {
  const halves = new Uint16Array(floats.length);
  for (let i = 0; i < floats.length; i++) halves[i] = DataUtils.toHalfFloat(floats[i]);
  const pair = [new DataTexture(floats, SIZE, SIZE, RGBAFormat, FloatType), new DataTexture(halves, SIZE, SIZE, RGBAFormat, HalfFloatType)];
  return pair.map((texture) => Object.assign(texture, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true }));
}

export class RectAreaLightTexturesLib {
  /** @type {DataTexture | null} */ static LTC_FLOAT_1 = null;
  /** @type {DataTexture | null} */ static LTC_FLOAT_2 = null;
  /** @type {DataTexture | null} */ static LTC_HALF_1 = null;
  /** @type {DataTexture | null} */ static LTC_HALF_2 = null;

  static init() {
    const [matrices, weights] = tableTexels();
    for (let texel = 0; texel < SIZE * SIZE; texel++) {
      weights[4 * texel + 3] = capShare((2 * (texel % SIZE)) / (SIZE - 1) - 1, Math.floor(texel / SIZE) / (SIZE - 1));
    }
    [this.LTC_FLOAT_1, this.LTC_HALF_1] = textures(matrices);
    [this.LTC_FLOAT_2, this.LTC_HALF_2] = textures(weights);
    return this;
  }
}
