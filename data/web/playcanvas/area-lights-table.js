// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target playcanvas -o DIR
// You may use and change this file without any condition.

// The table, from the coefficients of its closed form.
import { LTC_CLOSED_FORM_1 } from "./area-lights-coefficients.js";

export const SIZE = 64;
const DEGREES = [5, 4, 2, 1]; // of x and y together, for each power of z
const LEAST_ROUGHNESS = 0.0055;
const LEAST_COSINE = 0.002;

/** @type {(x: number, low: number, high: number) => number} */
const within = (x, low, high) => Math.min(Math.max(x, low), high);

// These functions are small so that the browser compiles them early.

/**
 * Sums the six polynomials over one x, which leaves each with 16 coefficients of y^j z^k.
 * @param {number} x
 */
function sumOverX(x) {
  const sums = new Float64Array(6 * 16);
  let from = 0, term = 0;
  for (const degree of DEGREES) {
    for (let j = 0; j <= degree; j++, term++) {
      for (let i = 0, power = 1; i + j <= degree; i++, power *= x) {
        for (let field = 0; field < 6; field++) sums[16 * field + term] += power * LTC_CLOSED_FORM_1[from++];
      }
    }
  }
  return sums;
}

/** @type {(c: Float64Array, i: number, y: number, z: number) => number} */
const polynomial = (c, i, y, z) =>
  c[i] + y * (c[i + 1] + y * (c[i + 2] + y * (c[i + 3] + y * (c[i + 4] + y * c[i + 5])))) +
  z * (c[i + 6] + y * (c[i + 7] + y * (c[i + 8] + y * (c[i + 9] + y * c[i + 10]))) +
    z * (c[i + 11] + y * (c[i + 12] + y * c[i + 13]) + z * (c[i + 14] + y * c[i + 15])));

/** @type {(sums: Float64Array, alpha: number, cosine: number, texel: number, matrices: Float32Array, weights: Float32Array) => void} */
function writeTexel(sums, alpha, cosine, texel, matrices, weights) {
  const sine = Math.sqrt(1 - cosine * cosine);
  const y = 2 * cosine - 1, z = alpha / Math.sqrt(alpha * alpha + cosine * cosine);
  const grazing = Math.log((cosine + alpha) / (1 + alpha));
  const spread = polynomial(sums, 16, y, z) + LTC_CLOSED_FORM_1[270] * Math.log(alpha) + LTC_CLOSED_FORM_1[271] * grazing;
  const aspect = polynomial(sums, 32, y, z) * (1 - cosine) + LTC_CLOSED_FORM_1[272] * grazing;
  const along = Math.exp(within(spread, -12, 6)), across = Math.exp(within(spread + aspect, -18, 6));
  const angle = Math.acos(cosine) - 4 * Math.atan(polynomial(sums, 0, y, z) * sine);
  const axisX = -Math.sin(angle), axisZ = Math.cos(angle);
  const xx = (axisZ * across) / along, xz = (-axisX * across) / along;
  const skew = within(polynomial(sums, 48, y, z) * sine, -4, 4);
  const root = Math.max(polynomial(sums, 64, y, z), 0), magnitude = root * root * root * root;
  matrices[texel] = xx;
  matrices[texel + 1] = across * axisX + skew * xx;
  matrices[texel + 2] = xz;
  matrices[texel + 3] = across * axisZ + skew * xz;
  weights[texel] = magnitude;
  weights[texel + 1] = magnitude * within(polynomial(sums, 80, y, z), 0, 1);
}

/**
 * The two RGBA textures of 64 x 64 texels: four entries of the matrix, and then magnitude and Fresnel.
 * ltcfit's manual gives the formula under "A closed form".
 */
export function tableTexels() {
  const matrices = new Float32Array(4 * SIZE * SIZE), weights = new Float32Array(4 * SIZE * SIZE);
  for (let column = 0; column < SIZE; column++) {
    const x = Math.max(column / (SIZE - 1), LEAST_ROUGHNESS);
    const sums = sumOverX(x);
    for (let row = 0; row < SIZE; row++) {
      const t = row / (SIZE - 1);
      writeTexel(sums, x * x, Math.max(1 - t * t, LEAST_COSINE), 4 * (row * SIZE + column), matrices, weights);
    }
  }
  return [matrices, weights];
}
