// The add-on for three.js's WebGLRenderer.
import { Material, MeshStandardMaterial, ShaderChunk, UniformsLib } from "three";
import * as glsl from "./glsl.js";
import { attempt, blockIn, functionIn, hasWord, highp, link, need, needWords } from "./patch.js";
import { RectAreaLightTexturesLib } from "./three-table.js";

/**
 * What a further module adds to the shader. Its statements see `int light`, which indexes rectAreaLights, and that
 * light as `center`, `u` and `v`, in view space and relative to the shaded point. It shines along cross(u, v).
 * @typedef {object} Feature
 * @property {import("./patch.js").Declaration[]} [needs] What it uses of glsl.js.
 * @property {string} [declarations] Its uniforms and functions.
 * @property {string} [vector] May return the light's vector form factor in `LtcfitSpace space`, for another shape.
 * @property {string} [reflected] May return what `LtcfitSurface surface` reflects of the light, for another shape.
 * @property {string} [filter] May scale `vec3 passed`, the light's share that reaches `surface` at `vec3 position`.
 *   It runs for the diffuse layer, where `bool matte` is true, and for each other one.
 */

/** @type {Set<Feature>} */
const features = new Set();

/** The engine's two chunks as they were found. */
let stock = { functions: "", loops: "" };
let revision = 0;

function featureCode() {
  const each = (/** @type {string} */ part) => Array.from(features, (feature) => feature[part] ?? "").join("\n");
  const place = "vec3 center, vec3 u, vec3 v";
  /** @type {(layer: string, rectangle: string, further?: string) => string} */
  const reflected = (layer, rectangle, further = "") => `
vec3 ltcfit_light_${layer}(int light, LtcfitSurface surface, ${further}${place}) {
  ${each("reflected")}
  return ${rectangle};
}`;
  return /* glsl */ `
${each("declarations")}
vec3 ltcfit_light_vector(int light, LtcfitSpace space, ${place}) {
  ${each("vector")}
  return ltcfit_matte_vector(space.z, center, u, v, false);
}
${reflected("glossy", "ltcfit_rect(surface, center, u, v, false)")}
${reflected("brushed", "ltcfit_brushed_rect(surface, brushing, center, u, v)", "LtcfitBrushing brushing, ")}
${reflected("sheen", "ltcfit_sheen_rect(surface, center, u, v)")}
vec3 ltcfit_light_filter(int light, LtcfitSurface surface, bool matte, vec3 position, ${place}) {
  vec3 passed = vec3(1.0);
  ${each("filter")}
  return passed;
}`;
}

/**
 * The engine's function for a point light, with our integrals in place of its glossy BRDFs. So each version's diffuse
 * model, multiple scattering and layering apply to area lights as they do to its other lights.
 * @param {string} chunk
 */
function layeringCode(chunk) {
  const { body, parameters } = functionIn(chunk, "RE_Direct_Physical", 7);
  const [light, position, normal, view, coatNormal, material, reflected] = parameters;
  needWords(body, "RE_Direct_Physical", "BRDF_GGX(_Multiscatter)? BRDF_Sheen BRDF_GGX_Clearcoat directDiffuse directSpecular");
  let scattering = "";
  if (hasWord(body, "BRDF_GGX_Multiscatter")) {
    // These versions add a wide lobe for the light that bounces more than once.
    const both = functionIn(chunk, "BRDF_GGX_Multiscatter", 4);
    scattering = `vec3 ${both.head.replace("BRDF_GGX_Multiscatter", "ltcfit_bounced")}{${both.body.replace(/\bBRDF_GGX\s*\([^)]*\)/, "vec3(0.0)")}}
#define BRDF_GGX_Multiscatter(l, v, n, m) (ltcfit_specular + ltcfit_irradiance * ltcfit_bounced(l, v, n, m))`;
  }
  return /* glsl */ `
struct LtcfitIncident { vec3 color; vec3 direction; };
${scattering}
#define BRDF_GGX(l, v, n, m) ltcfit_specular
#define BRDF_GGX_Clearcoat(l, v, n, m) vec3(0.0)
#define BRDF_Sheen(l, v, n, color, roughness) vec3(0.0)
void ltcfit_layered(LtcfitIncident ${light}, vec3 ${position}, vec3 ${normal}, vec3 ${view}, vec3 ${coatNormal},
    PhysicalMaterial ${material}, vec3 ltcfit_specular, vec3 ltcfit_irradiance, inout ReflectedLight ${reflected}) {${body}}
#undef BRDF_GGX_Multiscatter
#undef BRDF_GGX
#undef BRDF_GGX_Clearcoat
#undef BRDF_Sheen`;
}

/** @param {string} chunk */
function shadingCode(chunk) {
  const members = blockIn(chunk, /\bstruct PhysicalMaterial\b/, "the struct PhysicalMaterial").body;
  needWords(members, "PhysicalMaterial", "roughness specularColor specularF90 iridescence iridescenceFresnel alphaT anisotropyT anisotropyB " +
    "sheenColor sheenRoughness clearcoatRoughness clearcoatF0 clearcoatF90");
  const f0 = `material.specularColor${hasWord(members, "specularColorBlended") ? "Blended" : ""}`;
  // The engine works this out only if the scene has punctual lights.
  const compensates = hasWord(members, "multiScatteringCompensation");
  if (compensates) needWords(members, "PhysicalMaterial", "dfg");
  // Older versions clamp this to 1.
  const grazingVisibility = "V_GGX_SmithCorrelated_Anisotropic(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.01, 0.01)";
  const geometry = "vec3 position, vec3 normal, vec3 view, vec3 coatNormal, PhysicalMaterial material";
  return /* glsl */ `
struct LtcfitLayers {
  LtcfitSurface base;
  #ifdef USE_ANISOTROPY
    LtcfitBrushing brushing;
  #endif
  #ifdef USE_CLEARCOAT
    LtcfitSurface coat;
  #endif
  #ifdef USE_SHEEN
    LtcfitSurface sheen;
  #endif
};

#define LTCFIT_TEXELS textureLod(ltc_1, uv, 0.0), textureLod(ltc_2, uv, 0.0)
LtcfitLayers ltcfit_layers(${geometry}) {
  LtcfitLayers layers;
  vec3 f0 = ${f0};
  vec3 f90 = vec3(material.specularF90);
  #ifdef USE_IRIDESCENCE
    if (material.iridescence > 0.0) {
      f0 = mix(f0, material.iridescenceFresnel, material.iridescence);
      f90 = mix(f90, material.iridescenceFresnel, material.iridescence);
    }
  #endif
  #ifdef USE_ANISOTROPY
    vec2 roughness = vec2(sqrt(material.alphaT), material.roughness);
    layers.brushing = ltcfit_brushing(normal, material.anisotropyT, material.anisotropyB, view, roughness);
    layers.brushing.most_visibility = ${grazingVisibility};
    vec2 uv = ltcfit_brushed_uv(layers.brushing);
    layers.base = ltcfit_brushed(LTCFIT_TEXELS, layers.brushing, f0, f90);
  #else
    vec2 uv = ltcfit_glossy_uv(normal, view, material.roughness);
    layers.base = ltcfit_glossy(LTCFIT_TEXELS, normal, view, material.roughness, f0, f90);
  #endif
  #ifdef USE_CLEARCOAT
    uv = ltcfit_glossy_uv(coatNormal, view, material.clearcoatRoughness);
    layers.coat = ltcfit_glossy(LTCFIT_TEXELS, coatNormal, view, material.clearcoatRoughness, material.clearcoatF0, vec3(material.clearcoatF90));
  #endif
  #ifdef USE_SHEEN
    layers.sheen = ltcfit_sheen(normal, view, material.sheenRoughness, material.sheenColor, true);
  #endif
  return layers;
}

void ltcfit_shade(LtcfitLayers layers, int light, RectAreaLight lamp, ${geometry}, inout ReflectedLight reflected) {
  vec3 center = lamp.position - position;
  vec3 u = -lamp.halfWidth;
  vec3 v = lamp.halfHeight;
  LtcfitSurface matte = ltcfit_lambert(normal, vec3(1.0));
  vec4 point = ltcfit_matte_point(normal, ltcfit_light_vector(light, matte.space[0], center, u, v));
  vec3 color = lamp.color * ltcfit_light_filter(light, matte, true, position, center, u, v);
  #ifdef USE_ANISOTROPY
    vec3 specular = ltcfit_light_brushed(light, layers.base, layers.brushing, center, u, v);
  #else
    vec3 specular = ltcfit_light_glossy(light, layers.base, center, u, v);
  #endif
  specular *= lamp.color * ltcfit_light_filter(light, layers.base, false, position, center, u, v);
  #if ${Number(compensates)} && defined(STANDARD)
    material.multiScatteringCompensation = 1.0 + ${f0} * (1.0 / (material.dfg.x + material.dfg.y) - 1.0);
  #endif
  ReflectedLight base = ReflectedLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
  LtcfitIncident unit = LtcfitIncident(vec3(1.0 / dot(normal, point.xyz)), point.xyz);
  ltcfit_layered(unit, position, normal, view, coatNormal, material, specular, color * point.w, base);
  reflected.directDiffuse += base.directDiffuse * color * point.w;
  reflected.directSpecular += base.directSpecular;
  #ifdef USE_CLEARCOAT
    clearcoatSpecularDirect += lamp.color * ltcfit_light_glossy(light, layers.coat, center, u, v)
      * ltcfit_light_filter(light, layers.coat, false, position, center, u, v);
  #endif
  #ifdef USE_SHEEN
    sheenSpecularDirect += lamp.color * ltcfit_light_sheen(light, layers.sheen, center, u, v)
      * ltcfit_light_filter(light, layers.sheen, false, position, center, u, v);
  #endif
}

// What users' own calls of RE_Direct_RectArea get. It keeps nothing from one call to the next.
void ltcfit_rectangle(RectAreaLight lamp, ${geometry}, inout ReflectedLight reflected) {
  int light = 0;
  for (int i = 1; i < NUM_RECT_AREA_LIGHTS; i++) light = rectAreaLights[i] == lamp ? i : light;
  ltcfit_shade(ltcfit_layers(position, normal, view, coatNormal, material), light, lamp, position, normal, view, coatNormal, material, reflected);
}
#undef RE_Direct_RectArea
#define RE_Direct_RectArea ltcfit_rectangle
#define LTCFIT_AREA_LIGHTS`;
}

/**
 * Makes the surfaces once for all the lights, and leaves the loop rolled, so that it compiles as fast for many lights
 * as for one. The call still goes through RE_Direct_RectArea, which a user may have defined anew.
 * @param {string} chunk
 */
function withRolledLoop(chunk) {
  const { before, head, body, after } = blockIn(chunk, /#pragma unroll_loop_start\s+for\b[^{]*\bNUM_RECT_AREA_LIGHTS\b/, "a loop over NUM_RECT_AREA_LIGHTS");
  const [call, words = ""] = /\bRE_Direct_RectArea\s*\(([^)]*)\)\s*;/.exec(body) ?? [];
  const given = words.split(",").map((word) => word.trim());
  need(given.length === 7 && !hasWord(body, "UNROLLED_LOOP_INDEX"), "a plain call of RE_Direct_RectArea in its loop");
  return /* glsl */ `${before}
#ifdef LTCFIT_AREA_LIGHTS
  LtcfitLayers ltcfit_made = ltcfit_layers(${given.slice(1, 6)});
#endif
${head.replace(/#pragma.*/, "")}{${body.replace(call, `
  #define ltcfit_rectangle(a, b, c, d, e, f, g) ltcfit_shade(ltcfit_made, i, a, b, c, d, e, f, g)
  RE_Direct_RectArea(${given});
  #undef ltcfit_rectangle
`)}}${after.replace(/#pragma unroll_loop_end/, "")}`;
}

/** Has materials that were drawn before a change to the chunks compile again. */
function refreshMaterials() {
  const { prototype } = MeshStandardMaterial;
  const { customProgramCacheKey, onBeforeRender } = prototype;
  const key = ` ltcfit ${++revision}`, firstNew = new Material().id, refreshed = new WeakSet();
  prototype.customProgramCacheKey = function () {
    return customProgramCacheKey.call(this) + key;
  };
  prototype.onBeforeRender = function (...given) {
    if (this.id < firstNew && !refreshed.has(this)) this.needsUpdate = Boolean(refreshed.add(this));
    onBeforeRender.apply(this, given);
  };
}

/** @param {boolean} locked Whether a later RectAreaLightUniformsLib.init() is ignored. */
function setTable(locked) {
  const table = RectAreaLightTexturesLib.init();
  for (const name of ["LTC_FLOAT_1", "LTC_FLOAT_2", "LTC_HALF_1", "LTC_HALF_2"]) {
    const texture = table[name];
    if (locked) Object.defineProperty(UniformsLib, name, { get: () => texture, set() {}, configurable: true, enumerable: true });
    else UniformsLib[name] ??= texture;
  }
}

function patchChunks() {
  if (!revision) stock = { functions: ShaderChunk.lights_physical_pars_fragment, loops: ShaderChunk.lights_fragment_begin };
  needWords(ShaderChunk.lights_pars_begin, "lights_pars_begin", "ltc_1 ltc_2 rectAreaLights halfWidth halfHeight");
  needWords(stock.functions, "lights_physical_pars_fragment", "RE_Direct_RectArea clearcoatSpecularDirect sheenSpecularDirect");
  functionIn(stock.functions, "V_GGX_SmithCorrelated_Anisotropic", 8);
  const library = link([
    glsl.ltcfit_glossy_uv, glsl.ltcfit_glossy, glsl.ltcfit_brushing, glsl.ltcfit_brushed_uv, glsl.ltcfit_brushed, glsl.ltcfit_sheen,
    glsl.ltcfit_lambert, glsl.ltcfit_matte_point, glsl.ltcfit_matte_vector, glsl.ltcfit_rect, glsl.ltcfit_brushed_rect, glsl.ltcfit_sheen_rect,
    ...Array.from(features, ({ needs = [] }) => needs).flat(),
  ]);
  const code = library + highp(featureCode() + layeringCode(stock.functions) + shadingCode(stock.functions));
  const loops = withRolledLoop(stock.loops);

  // Other code may have edited the chunks since the first call, so later ones replace only our part.
  const [opening, closing] = ["\n#if NUM_RECT_AREA_LIGHTS > 0 // ltcfit\n", "\n#endif // ltcfit\n"];
  const [before, rest = ""] = ShaderChunk.lights_physical_pars_fragment.split(opening);
  ShaderChunk.lights_physical_pars_fragment = before + opening + code + closing + (rest.split(closing)[1] ?? "");
  if (!revision) {
    ShaderChunk.lights_fragment_begin = loops;
    setTable(true);
  }
  refreshMaterials();
}

const install = () => attempt(patchChunks, () => setTable(false));

/** @returns {import("./install.js").Installation} */
export function installAreaLights() {
  return revision ? { installed: true } : install();
}

/**
 * Installs the add-on with one more feature. This is for the package's own modules.
 * @param {Feature} feature
 */
export function extend(feature) {
  if (revision && features.has(feature)) return { installed: true };
  features.add(feature);
  return install();
}
