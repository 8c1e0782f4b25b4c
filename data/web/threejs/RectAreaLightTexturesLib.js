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
  -1.14482611e-06, 0.751835048, -0.0416857302, 0.0215940922, 1.00016153, 0.0300526712,
  0.000268941454, -0.330109388, 0.189487055, -0.660094738, -0.00698376307, 0.0431244858,
  7.3369689, 0.108660758, 5.26931, 8.03721523, 0.0642052889, -2.06949592,
  -6.19531345, -3.61850762, -4.40407181, -17.077898, -0.0919740796, 3.04699278,
  -3.86729932, -0.674672663, 2.45238996, 21.8059921, 0.0266254824, -2.62425399,
  1.42685723, 1.6168009, 2.45845199, -8.72415257, -0.0161418337, 1.80514228,
  6.55771203e-07, -0.0340527557, 0.0285056494, -0.0167100728, -0.00134631409, -0.15010573,
  -0.000344306172, 0.334901243, -0.134844095, 0.891656756, 0.0359648652, -0.00556202745,
  4.92363071, -1.68973267, -5.49741173, -15.008213, -0.461468369, 2.76843929,
  -6.15590668, 12.2133474, 2.97784662, 9.57346058, 0.251819074, 0.707766831,
  1.94958663, -4.37995529, 2.52428699, -2.12567234, 0.0806751549, -0.0279006809,
  3.02880107e-06, 0.00316343643, 0.0519479215, -0.046171844, -0.000563400623, 0.315113157,
  -0.000521244539, -0.128997609, -0.16180858, 0.358063638, -0.0256568622, 0.00994511787,
  1.27808177, 3.49038482, -2.6915648, -1.28149498, 0.875972629, -0.481877416,
  -0.530518115, -1.69862449, 4.19191885, 4.42481279, -0.0838844404, -0.690816343,
  5.82740631e-06, -0.000311341777, -0.0482634604, 0.027168883, 0.00479474291, -0.33892718,
  1.86960597e-06, 0.0505299754, 0.730554819, -1.07730949, -0.0286265463, 0.156834856,
  0.151293203, -0.0209817961, -1.78492057, -0.0457027107, 0.00110664719, -0.145978302,
  -4.95897848e-06, 0.039800439, -0.134548768, 0.0301377773, 0.000600853004, 0.156486586,
  0.000947378459, -0.0327395275, 0.710659206, 0.655999362, 0.0425324477, -0.218682855,
  -5.92379047e-06, -0.0307671912, 0.0122129153, -0.00175238028, -0.00406662561, -0.0113812471,
  -3.67198324, 0.954612136, -4.74626827, -0.440838456, -0.0106596518, 0.785604954,
  3.11559367, -0.232533425, 7.55161858, -4.62341404, 0.200420722, -0.191296458,
  -1.51065338, -0.803252399, 1.26254869, 11.0523605, -0.712032735, 0.300884098,
  2.56941628, -0.623411417, -4.29124069, -15.7580318, -0.151001498, 1.59240222,
  2.26281309, -0.70514524, -1.80810261, 6.78018808, 0.126079485, -2.50706029,
  -6.12802935, -0.366222322, -0.383623213, 3.09951115, 0.0582892485, -0.900644302,
  6.22772551, 2.39093065, 0.901606321, 0.201042458, 0.381348044, 0.0892437026,
  0.682110965, -5.63114262, 3.49501848, -0.241484642, 0.550205767, -1.83999658,
  -0.746008217, -2.00905323, -5.79766989, 3.22830868, -0.490528852, -0.729011714,
  -3.09782839, -2.07801986, 3.55390191, 5.00721741, -0.246588394, -1.02369809,
  3.40909719, -3.74146724, -0.629851878, -0.611216128, -0.00131865183, -2.43197632,
  -1.31329727, 2.2256124, -4.14692974, -7.06542921, -0.553520024, 2.63823056,
  -0.724311829, -1.21739733, -0.37167877, 1.00418937, -0.396528274, 0.760291755,
  0.301750571, 0.217997655, 1.41801119, -0.0722236037, 0.198429078, -0.290798634,
  -0.0831509233, 0.0310825016, -0.702757061, -0.78253454, -0.0850341693, 0.31720832,
  1.88297069, -2.02772236, -2.29584193, 5.8611455, -0.404472411, -0.768964291,
  -2.69779348, 5.59108496, 3.29247141, -5.84025478, 0.656275332, -1.21538413,
  -0.394502074, 5.16933441, -4.31861544, -3.701334, 0.419180125, 1.58450317,
  1.8317126, -0.418254524, -4.4043293, 4.42552662, -0.357780546, 0.667424619,
  -2.53410792, -0.380758047, 3.89453435, -2.08763123, -0.292900056, -1.87089598,
  -0.0439536758, 0.457744837, -1.05984151, -0.212259963, -0.122162156, 1.18396509,
  -0.132312685, 0.706547022, 0.335215479, -2.54685616, 0.254949778, 1.02734363,
  0.263152272, -5.40961838, -1.62033868, 5.65824842, -0.539594054, -0.867416501,
  -0.121833734, -0.56013763, 0.155636013, -1.69156253, 0.0927478299, 0.858713925,
  1.00422871, 0.029796876, 0.975251913,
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
