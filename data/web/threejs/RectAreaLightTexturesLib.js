// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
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
// ltcfit-manifest {'generator':'ltcfit','version':2,'target':'threejs','brdfs':[{'name':'ggx','params':{'visibility':'correlated'},'transmits':false,'f0':0.3}],'axes':[{'name':'roughness','size':64},{'name':'sqrt-one-minus-cos','size':64}],'layout':{'matrix':'W','unit':'yy','frame':'view','textures':[['xx','zx','xz','zz'],['magnitude','fresnel','zero','sphere']],'lobes':1,'binding':'separate','horizon':'ratio'},'encoding':'float','copies':[{'format':'js','encoding':'float','files':['RectAreaLightTexturesLib.js'],'arrays':['LTC_MAT_1','LTC_MAT_2']}],'part':1}
export const LTC_CLOSED_FORM_1 = [
  -1.12943917e-06, 0.751703322, -0.0416258201, 0.00231491169, 1.00016153, 0.0300526712,
  0.000265393086, -0.328975618, 0.190532088, -0.122661144, -0.00698376307, 0.0431244858,
  7.37413168, 0.0718836859, 5.22046375, 3.93884826, 0.0642052889, -2.06949592,
  -6.23986435, -3.57385373, -4.41997671, -18.9716148, -0.0919740796, 3.04699278,
  -3.84415674, -0.750480115, 2.44592881, 26.3139305, 0.0266254824, -2.62425399,
  1.41833973, 1.67325902, 2.48431087, -10.2172079, -0.0161418337, 1.80514228,
  6.45366924e-07, -0.0338507183, 0.0285921153, -0.00072008773, -0.00134631409, -0.15010573,
  -0.000342268439, 0.332972705, -0.139805183, 0.111543499, 0.0359648652, -0.00556202745,
  4.95802307, -1.64162898, -5.45374584, -14.799284, -0.461468369, 2.76843929,
  -6.19763041, 12.1342201, 2.97612071, -2.21073484, 0.251819074, 0.707766831,
  1.96622038, -4.35559607, 2.55983329, -2.3860507, 0.0806751549, -0.0279006809,
  3.02322064e-06, 0.00351257133, 0.051627703, -0.000387447682, -0.000563400623, 0.315113157,
  -0.000519774097, -0.130843207, -0.154256046, -0.445100844, -0.0256568622, 0.00994511787,
  1.28586507, 3.4948256, -2.74791861, -0.488052607, 0.875972629, -0.481877416,
  -0.534458876, -1.71648848, 4.20457983, 4.55630875, -0.0838844404, -0.690816343,
  5.84386271e-06, -0.000822809699, -0.0483884588, -0.000216152621, 0.00479474291, -0.33892718,
  -1.77564789e-06, 0.0585955903, 0.733436227, -0.188668609, -0.0286265463, 0.156834856,
  0.151800007, -0.0172289927, -1.78955352, -0.836192667, 0.00110664719, -0.145978302,
  -4.96483472e-06, 0.0392469987, -0.134205282, 0.000265303563, 0.000600853004, 0.156486586,
  0.000947645749, -0.0380102098, 0.707132995, 0.477721632, 0.0425324477, -0.218682855,
  -5.91665912e-06, -0.0301116481, 0.012119527, 0.00413078628, -0.00406662561, -0.0113812471,
  -3.69048858, 0.965643525, -4.73132515, 0.00225479156, -0.0106596518, 0.785604954,
  3.13670659, -0.207978219, 7.60642099, -1.93994713, 0.200420722, -0.191296458,
  -1.52348363, -0.825624764, 1.2472142, 13.6390285, -0.712032735, 0.300884098,
  2.55603004, -0.556006193, -4.2807312, -22.079586, -0.151001498, 1.59240222,
  2.27757549, -0.782923698, -1.84194887, 7.36840153, 0.126079485, -2.50706029,
  -6.16376257, -0.37042585, -0.368043453, 6.77702951, 0.0582892485, -0.900644302,
  6.27018023, 2.39608264, 0.868790567, -0.774379313, 0.381348044, 0.0892437026,
  0.666102707, -5.53701639, 3.49090338, 3.69096422, 0.550205767, -1.83999658,
  -0.747569323, -2.04926467, -5.87151289, 14.3327322, -0.490528852, -0.729011714,
  -3.11896014, -2.10109234, 3.55405331, 8.10880089, -0.246588394, -1.02369809,
  3.43215585, -3.68607688, -0.627804458, 1.53820598, -0.00131865183, -2.43197632,
  -1.32230997, 2.24109554, -4.12589264, -9.2714653, -0.553520024, 2.63823056,
  -0.728439689, -1.23034286, -0.3577905, 0.615227699, -0.396528274, 0.760291755,
  0.303674281, 0.213828206, 1.41082907, 0.954512477, 0.198429078, -0.290798634,
  -0.0833723024, 0.0367976092, -0.694610953, -0.808087289, -0.0850341693, 0.31720832,
  1.88771164, -2.06635976, -2.32101679, 8.62411404, -0.404472411, -0.768964291,
  -2.70372581, 5.61761045, 3.2509222, -17.8857899, 0.656275332, -1.21538413,
  -0.392034084, 5.23327065, -4.22487402, 7.35464144, 0.419180125, 1.58450317,
  1.83614469, -0.458436042, -4.4046278, 7.545959, -0.357780546, 0.667424619,
  -2.53911471, -0.379370034, 3.91477346, -8.44051647, -0.292900056, -1.87089598,
  -0.0442408994, 0.412491173, -1.04547596, -0.611355245, -0.122162156, 1.18396509,
  -0.133039713, 0.718848526, 0.362081826, -1.15481722, 0.254949778, 1.02734363,
  0.263403475, -5.46884584, -1.6543256, 5.73616362, -0.539594054, -0.867416501,
  -0.122563601, -0.577748954, 0.166316435, -0.961431324, 0.0927478299, 0.858713925,
  1.00422919, 0.0296615232, 0.975289106,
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
