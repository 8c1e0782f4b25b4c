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
  3.12749307e-06, 0.707552135, -0.0200949889, -0.00369962584, 1.00016153, 0.0300526712,
  -0.000676365627, 0.362930417, 0.316202253, 0.128723159, -0.00698376307, 0.0431244858,
  18.8700294, -7.77119398, 2.86452532, -1.97186899, 0.0642052889, -2.06949592,
  -12.7800255, 11.5543928, -11.1626463, 1.59790683, -0.0919740796, 3.04699278,
  -3.45545888, -17.9982681, 10.715929, -3.54457927, 0.0266254824, -2.62425399,
  0.625831962, 12.4791994, -3.63484788, 9.20144749, -0.0161418337, 1.80514228,
  1.43884566e-08, -0.027967643, 0.018048076, 0.0254582372, -0.00134631409, -0.15010573,
  -0.000359927915, 0.152459487, -0.285071433, -0.309037387, 0.0359648652, -0.00556202745,
  14.3916693, 9.22566605, -6.97398758, 0.812569737, -0.461468369, 2.76843929,
  -16.9831028, 4.10871029, 12.8798456, -0.314532697, 0.251819074, 0.707766831,
  6.79637146, 2.81156039, -5.58213806, 4.84076452, 0.0806751549, -0.0279006809,
  -2.20056313e-06, 0.00805863459, 0.0384887606, -0.0117693963, -0.000563400623, 0.315113157,
  -0.000125067614, -0.134879678, -0.27285704, 0.384201914, -0.0256568622, 0.00994511787,
  3.65010977, 7.05277109, 1.98860812, -0.116239436, 0.875972629, -0.481877416,
  -1.64268303, -5.86534214, -1.23883379, -4.34920073, -0.0838844404, -0.690816343,
  1.42356512e-05, -0.0373641811, -0.0337025821, -0.107366025, 0.00479474291, -0.33892718,
  -0.0011406152, 0.235407829, 0.58207041, 0.393335879, -0.0286265463, 0.156834856,
  0.335813075, -0.469094068, -1.02626562, -1.69276309, 0.00110664719, -0.145978302,
  -1.48474851e-06, 0.0446013398, -0.0594853833, 0.0204302873, 0.000600853004, 0.156486586,
  0.00112833933, -0.312521011, 0.346452296, -0.519415021, 0.0425324477, -0.218682855,
  -9.78457501e-06, -0.00694668572, 0.0196016636, 0.0914051309, -0.00406662561, -0.0113812471,
  -9.4186058, 1.84289944, -3.78249669, 0.778917432, -0.0106596518, 0.785604954,
  6.07323313, 5.42236853, 8.80031872, 2.37014985, 0.200420722, -0.191296458,
  -5.64337778, -8.44178009, 1.75188518, 0.611042678, -0.712032735, 0.300884098,
  -4.87435722, 12.6562386, -9.04301071, 6.32789993, -0.151001498, 1.59240222,
  8.378582, -12.5292377, 5.08590508, -14.418354, 0.126079485, -2.50706029,
  -16.6065025, -3.73877263, 1.82718813, 0.804986, 0.0582892485, -0.900644302,
  14.5128212, 2.82311583, 0.134197131, -1.81145811, 0.381348044, 0.0892437026,
  0.804206312, -1.37179387, -2.46604538, 8.04679585, 0.550205767, -1.83999658,
  -3.96666932, -13.6582565, -0.727557361, -11.2650194, -0.490528852, -0.729011714,
  -9.01630783, -8.00276947, 2.68391347, -0.875662506, -0.246588394, -1.02369809,
  9.22084236, -3.92746949, -3.12905693, -1.26487744, -0.00131865183, -2.43197632,
  -3.53326774, 5.30313826, 2.45813203, 6.25333786, -0.553520024, 2.63823056,
  -1.98392677, -2.25209904, -2.318753, 0.32531184, -0.396528274, 0.760291755,
  0.773730755, 1.17848372, 2.31746745, 1.36109841, 0.198429078, -0.290798634,
  -0.156957462, 0.652678788, -0.434208602, 1.48547745, -0.0850341693, 0.31720832,
  5.22488594, -7.78712177, 1.02993953, -1.32405889, -0.404472411, -0.768964291,
  -4.21860409, 8.5755291, 0.613122106, -1.1401999, 0.656275332, -1.21538413,
  2.05554891, 5.6768589, -1.18687391, 0.912226498, 0.419180125, 1.58450317,
  5.01300478, -4.21500921, -3.35028982, -2.95173049, -0.357780546, 0.667424619,
  -3.79828811, -0.151186273, 7.12403631, -0.0154135479, -0.292900056, -1.87089598,
  -0.198007628, 1.99310803, -3.13788223, -2.19613051, -0.122162156, 1.18396509,
  -1.19552314, 3.10992169, -2.82984209, -0.130953148, 0.254949778, 1.02734363,
  0.493750095, -7.7901516, 0.843296111, -0.243833438, -0.539594054, -0.867416501,
  -1.17906749, 1.70840979, -3.10842562, -0.496254683, 0.0927478299, 0.858713925,
  1.00019038, 0.0335899852, 0.991318762,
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
