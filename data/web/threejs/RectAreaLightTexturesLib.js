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
  3.75193599e-06, 0.723909199, -0.0209958348, 0.00183404458, 1.00016153, 0.0300526712,
  -0.000816009124, 0.151451156, 0.2151912, 0.10688699, -0.00698376307, 0.0431244858,
  19.2581615, -7.00688553, 3.30306768, -6.20088434, 0.0642052889, -2.06949592,
  -13.5759258, 11.1273146, -11.4673586, 3.88151979, -0.0919740796, 3.04699278,
  -2.70622778, -18.9206238, 11.3609571, -6.0895977, 0.0266254824, -2.62425399,
  0.876895368, 14.004899, -4.87827015, 12.3993683, -0.0161418337, 1.80514228,
  2.19240759e-09, -0.0284560695, 0.0174615849, 0.0256121382, -0.00134631409, -0.15010573,
  -0.00042928569, 0.239181235, -0.239436984, 0.300678492, 0.0359648652, -0.00556202745,
  16.1655407, 8.26207829, -6.80043125, -0.0832685307, -0.461468369, 2.76843929,
  -17.4159584, 5.79213524, 12.4694204, 0.701541364, 0.251819074, 0.707766831,
  6.83745623, 0.709426403, -4.14616251, 4.4876442, 0.0806751549, -0.0279006809,
  -4.3243358e-06, 0.00597333582, 0.0237461496, -0.0522679687, -0.000563400623, 0.315113157,
  0.000232160615, -0.0697197616, -0.0231040344, 0.647115946, -0.0256568622, 0.00994511787,
  3.89445996, 8.74101925, -0.48053056, 5.75649786, 0.875972629, -0.481877416,
  -1.72735178, -6.59148359, 1.33837891, -6.89218855, -0.0838844404, -0.690816343,
  1.50231208e-05, -0.0382824428, -0.0639472902, -0.122058921, 0.00479474291, -0.33892718,
  -0.00120356341, 0.171306163, 0.835913658, -0.269707918, -0.0286265463, 0.156834856,
  0.269670874, -0.0314784423, -1.57134724, -0.312846988, 0.00110664719, -0.145978302,
  1.82752319e-06, 0.0465779155, -0.0512623228, 0.047954198, 0.000600853004, 0.156486586,
  0.000628388661, -0.30589202, 0.181111127, -0.570092142, 0.0425324477, -0.218682855,
  -9.28352074e-06, -0.00671058614, 0.05649551, 0.0974234939, -0.00406662561, -0.0113812471,
  -9.6095171, 2.24262428, -3.53982115, 2.52765656, -0.0106596518, 0.785604954,
  6.43881178, 3.08032346, 7.85103226, 4.50632095, 0.200420722, -0.191296458,
  -4.64385653, -7.04769373, 1.99365306, -3.48098445, -0.712032735, 0.300884098,
  -3.90836263, 13.458128, -9.64827538, 8.83520031, -0.151001498, 1.59240222,
  7.09723949, -14.8609838, 6.61241055, -19.128891, 0.126079485, -2.50706029,
  -17.6792393, -3.50437975, 1.67390275, 0.747006834, 0.0582892485, -0.900644302,
  15.1209669, 2.93304515, 0.0483838692, 0.782426298, 0.381348044, 0.0892437026,
  -0.497713745, -0.0878238827, -3.21061206, 12.0974932, 0.550205767, -1.83999658,
  -3.89212513, -12.8870964, -1.52857852, -14.4782333, -0.490528852, -0.729011714,
  -10.025485, -8.99528694, 2.80980611, -3.91335964, -0.246588394, -1.02369809,
  9.56352425, -2.46127796, -1.38512766, -2.24783635, -0.00131865183, -2.43197632,
  -3.71099472, 4.92102957, -0.260919899, 5.68568993, -0.553520024, 2.63823056,
  -2.08748269, -3.26279283, -1.85248983, -1.39992201, -0.396528274, 0.760291755,
  0.885239542, 1.36234474, 2.12247181, 1.26744914, 0.198429078, -0.290798634,
  -0.132996172, 0.475565672, -0.229628742, 1.1773243, -0.0850341693, 0.31720832,
  4.55381489, -7.05821991, 0.646556735, -2.60043359, -0.404472411, -0.768964291,
  -4.44114399, 9.94054508, 1.77254796, -0.765575528, 0.656275332, -1.21538413,
  0.865743518, 6.39294577, -1.11645913, 7.91734266, 0.419180125, 1.58450317,
  4.63741636, -5.08710051, -2.60609031, -3.79503727, -0.357780546, 0.667424619,
  -4.05421019, 0.890312433, 6.73295832, -2.3139472, -0.292900056, -1.87089598,
  0.0974954888, 0.380274296, -2.7209115, -2.02979159, -0.122162156, 1.18396509,
  -0.765995204, 1.59224665, -2.2568295, -0.241960406, 0.254949778, 1.02734363,
  0.493102401, -7.8553195, -0.462088376, -2.10953856, -0.539594054, -0.867416501,
  -0.748403072, 0.112352982, -2.93981266, -0.789311528, 0.0927478299, 0.858713925,
  1.00155044, 0.0343948677, 0.989508092,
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
