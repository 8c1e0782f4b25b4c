// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.31
// Command: ltcfit fit --target threejs -o DIR
// The normal is +z and alpha = roughness * roughness. The view is (sin theta, 0, cos theta).
// Width: 64 texels of roughness
// Height: 64 texels of sqrt(1.0 - cos_theta)
// Row 0 comes first. Texel i of n holds the coordinate i / (n - 1), so filter linearly at
// (coordinate * (n - 1) + 0.5) / n.
// Texture 1: (xx, zx, xz, zz)
// Texture 2: (magnitude, fresnel, zero, sphere)
// W = [xx 0 xz; 0 1 0; zx 0 zz], by rows, acts on column vectors.
// W = inverse(M) maps shading space to cosine space.
// Weigh the form factor by F0 * magnitude + (F90 - F0) * fresnel.
// sphere is a table of its own over ((F.z / |F| + 1) / 2, |F|), for the vector form factor F.
// ltcfit-manifest {'generator':'ltcfit','version':2,'target':'threejs','brdfs':[{'name':'ggx','params':{'visibility':'correlated'},'transmits':false,'f0':0.31}],'axes':[{'name':'roughness','size':64},{'name':'sqrt-one-minus-cos','size':64}],'layout':{'matrix':'W','unit':'yy','frame':'view','textures':[['xx','zx','xz','zz'],['magnitude','fresnel','zero','sphere']],'lobes':1,'binding':'separate','horizon':'ratio'},'encoding':'float','copies':[{'format':'js','encoding':'float','files':['RectAreaLightTexturesLib.js'],'arrays':['LTC_MAT_1','LTC_MAT_2']}],'part':1}
export const LTC_CLOSED_FORM_1 = [
  3.68881501e-06, 0.707814693, -0.0225107167, -0.00425312342, 1.00016153, 0.0300526712,
  -0.000803706818, 0.367789358, 0.328212142, 0.150611937, -0.00698376307, 0.0431244858,
  18.7147636, -7.59701729, 3.30722356, -1.57540965, 0.0642052889, -2.06949592,
  -13.1804047, 10.7148981, -10.0652723, 1.06703579, -0.0919740796, 3.04699278,
  -3.62607837, -16.8891315, 9.5331583, -2.65955758, 0.0266254824, -2.62425399,
  0.522604406, 11.7652073, -2.99538064, 8.89294815, -0.0161418337, 1.80514228,
  1.4406038e-07, -0.0287145898, 0.0180758685, 0.0256307237, -0.00134631409, -0.15010573,
  -0.000393493625, 0.154194847, -0.302690893, -0.304610491, 0.0359648652, -0.00556202745,
  14.531971, 8.77559566, -7.01510811, 0.484158874, -0.461468369, 2.76843929,
  -17.2691345, 4.77035475, 11.8882589, 0.0308079105, 0.251819074, 0.707766831,
  6.99168634, 2.74911571, -5.42664528, 4.7768712, 0.0806751549, -0.0279006809,
  -2.81002713e-06, 0.00877141021, 0.0351741984, -0.00816303305, -0.000563400623, 0.315113157,
  -3.03486577e-05, -0.145284921, -0.385232717, 0.325747609, -0.0256568622, 0.00994511787,
  3.74640226, 6.8173213, 2.87061048, -0.688762128, 0.875972629, -0.481877416,
  -1.70384312, -5.82581377, -1.86729383, -3.96917701, -0.0838844404, -0.690816343,
  1.42136641e-05, -0.0351567082, -0.040024668, -0.105799735, 0.00479474291, -0.33892718,
  -0.00121880043, 0.217836574, 0.568956017, 0.386020362, -0.0286265463, 0.156834856,
  0.338268101, -0.506090403, -1.05848324, -1.72301233, 0.00110664719, -0.145978302,
  -6.82472717e-07, 0.0443485007, -0.0540594608, 0.0165358074, 0.000600853004, 0.156486586,
  0.00100166921, -0.295840532, 0.388324022, -0.476208419, 0.0425324477, -0.218682855,
  -9.10042763e-06, -0.00925306696, 0.0328956172, 0.0887097791, -0.00406662561, -0.0113812471,
  -9.338521, 1.7306422, -4.01324463, 0.484677464, -0.0106596518, 0.785604954,
  6.24446583, 5.87262058, 8.1285677, 2.85419655, 0.200420722, -0.191296458,
  -5.11702394, -8.6960392, 1.47379601, 0.992523551, -0.712032735, 0.300884098,
  -5.06108761, 12.1758661, -7.51416254, 5.71347523, -0.151001498, 1.59240222,
  8.97839451, -11.7454882, 4.19664812, -14.2825251, 0.126079485, -2.50706029,
  -16.5955162, -3.60925651, 1.81413114, 0.736561716, 0.0582892485, -0.900644302,
  14.8250523, 2.7840333, -0.436428547, -2.07079339, 0.381348044, 0.0892437026,
  0.860813379, -1.72801566, -1.67226803, 8.09527016, 0.550205767, -1.83999658,
  -4.15095329, -13.7043056, -0.508780062, -11.1425791, -0.490528852, -0.729011714,
  -9.13348103, -7.58511591, 2.67290711, -0.252645791, -0.246588394, -1.02369809,
  9.38545609, -4.62655449, -2.73283315, -2.11874795, -0.00131865183, -2.43197632,
  -3.59954166, 5.66428328, 2.4097414, 6.47652388, -0.553520024, 2.63823056,
  -2.03309822, -2.06227732, -2.6456151, 0.72080195, -0.396528274, 0.760291755,
  0.801135063, 1.11565483, 2.68742299, 1.12896454, 0.198429078, -0.290798634,
  -0.157977104, 0.660169363, -0.524993837, 1.46673679, -0.0850341693, 0.31720832,
  5.07516861, -7.73725271, 1.51766169, -1.46621108, -0.404472411, -0.768964291,
  -4.26120901, 8.272995, 0.703751385, -2.01588631, 0.656275332, -1.21538413,
  1.90675068, 5.57092619, -2.98311472, 0.717903078, 0.419180125, 1.58450317,
  4.88545942, -3.97984123, -3.39041567, -2.77599525, -0.357780546, 0.667424619,
  -3.84903693, -0.315574169, 7.83090401, -0.558503151, -0.292900056, -1.87089598,
  -0.176064625, 2.2365768, -3.5777483, -1.83470345, -0.122162156, 1.18396509,
  -1.13286734, 3.27787685, -3.28191614, 0.351182431, 0.254949778, 1.02734363,
  0.483566672, -7.67063189, 1.92656851, -0.134163678, -0.539594054, -0.867416501,
  -1.11678827, 1.91888011, -3.44027352, 0.0077318768, 0.0927478299, 0.858713925,
  1.00019407, 0.0340859257, 0.989776909,
];

// The table, from the coefficients of its closed form.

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

// The table's textures, as three.js's module RectAreaLightTexturesLib.js gives them.
import { DataTexture, DataUtils, FloatType, HalfFloatType, LinearFilter, RGBAFormat } from "three";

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
