// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target babylon -o DIR
// You may use and change this file without any condition.

// The add-on for Babylon.js.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import { AreaLight } from "@babylonjs/core/Lights/areaLight.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { ToHalfFloat } from "@babylonjs/core/Misc/textureTools.js";
import { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/core/Shaders/ShadersInclude/lightFragment.js";
import "@babylonjs/core/Shaders/ShadersInclude/ltcHelperFunctions.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/lightFragment.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/ltcHelperFunctions.js";
import * as glsl from "./area-lights-glsl.js";
import { attempt, functionIn, hasWord, highp, link, need, needWords } from "./area-lights-shared.js";
import { SIZE, tableTexels } from "./area-lights-table.js";
import * as wgsl from "./area-lights-wgsl.js";

/**
 * @typedef {object} Language
 * @property {Record<string, string>} includes
 * @property {import("./area-lights-shared.js").Declaration[]} library
 * @property {string} able When the engine can compile our shader. WebGL 1 cannot, and gets the table alone.
 * @property {(code: string) => string} finish
 * @property {(type: string, name: string) => string} declare
 * @property {(texture: string) => string[]} sampled A texture as arguments.
 * @property {string} read
 * @property {string} position
 * @property {string} uniforms What precedes the name of a material's uniform.
 */

/** @type {Language[]} */
const LANGUAGES = [
  {
    includes: ShaderStore.IncludesShadersStore,
    library: [glsl.ltcfit_glossy_uv, glsl.ltcfit_glossy, glsl.ltcfit_brushing, glsl.ltcfit_brushed_uv, glsl.ltcfit_brushed, glsl.ltcfit_sheen, glsl.ltcfit_brushed_rect,
      glsl.ltcfit_sheen_rect, glsl.ltcfit_rect_factors, glsl.ltcfit_matte_rect, glsl.ltcfit_matte_vector, glsl.ltcfit_matte_point, glsl.ltcfit_map_first],
    able: "(defined(WEBGL2) || defined(WEBGPU))",
    finish: highp,
    declare: (type, name) => `${type} ${name}`,
    sampled: (texture) => [texture],
    read: "texture2DLodEXT",
    position: "vPositionW",
    uniforms: "",
  },
  {
    includes: ShaderStore.IncludesShadersStoreWGSL,
    library: [wgsl.ltcfit_glossy_uv, wgsl.ltcfit_glossy, wgsl.ltcfit_brushing, wgsl.ltcfit_brushed_uv, wgsl.ltcfit_brushed, wgsl.ltcfit_sheen, wgsl.ltcfit_brushed_rect,
      wgsl.ltcfit_sheen_rect, wgsl.ltcfit_rect_factors, wgsl.ltcfit_matte_rect, wgsl.ltcfit_matte_vector, wgsl.ltcfit_matte_point, wgsl.ltcfit_map_first],
    able: "defined(AREALIGHTSUPPORTED)",
    finish: (code) => code,
    declare: (type, name) => `var ${name}: ${{ float: "f32", int: "i32" }[type] ?? type.replace(/^vec\d/, "$&f")}`,
    sampled: (texture) => [texture, `${texture}Sampler`],
    read: "textureSampleLevel",
    position: "fragmentInputs.vPositionW",
    uniforms: "uniforms.",
  },
];

/**
 * The colour of a light's picture as a surface sees it, or without one as the diffuse layer does.
 * @param {string[]} texture
 * @param {string[]} place The light's centre and half-axes.
 * @param {string} [surface]
 */
function picture(texture, [center, u, v], surface) {
  const corners = [`- ${u} - ${v}`, `+ ${u} - ${v}`, `+ ${u} + ${v}`, `- ${u} + ${v}`].map((offset) => `${center} ${offset}`);
  return `FetchDiffuseFilteredTexture(${texture}, ${corners.map((corner) => (surface ? `ltcfit_map_first(${surface}, ${corner})` : corner))})`;
}

/**
 * StandardMaterial and OpenPBRMaterial weigh a light as Specular (F0 Fresnel.x + (F90 - F0) Fresnel.y), so they gain
 * when those three are corrected.
 * @param {string} source The include ltcHelperFunctions.
 * @param {Language} language
 * @param {boolean} textured
 */
function withFactors(source, { declare, sampled, read, finish }, textured) {
  const name = `computeAreaLightSpecularDiffuseFresnel${textured ? "WithEmission" : ""}`;
  const width = sampled("").length;
  const { parameters, withBody } = functionIn(source, name, (textured ? 3 : 2) * width + 7);
  const [first, second, emission] = [0, 1, 2].map((i) => parameters.slice(i * width, (i + 1) * width));
  const [view, normal, position, lightPosition, halfWidth, halfHeight, roughness] = parameters.slice(-7);
  const place = ["center", `(-${halfWidth})`, halfHeight];
  const tint = (/** @type {string} */ surface) => (textured ? ` * ${picture(emission, place, surface)}` : "");
  return withBody(finish(`${declare("areaLightData", "result")};
    ${declare("vec3", "center")} = ${lightPosition} - ${position};
#ifdef SPECULARTERM
    ${declare("vec2", "uv")} = ltcfit_glossy_uv(${normal}, ${view}, ${roughness});
    ${declare("vec4", "totals")} = ${read}(${second}, uv, 0.0);
    ${declare("LtcfitSurface", "surface")} = ltcfit_glossy(${read}(${first}, uv, 0.0), totals, ${normal}, ${view}, ${roughness},
      vec3(1.0, 0.0, 0.0), vec3(1.0, 1.0, 0.0));
    ${declare("vec3", "factors")} = ltcfit_rect_factors(surface, totals.xy, ${place});
    result.Fresnel = vec4(factors.xy, 0.0, 0.0);
    result.Specular = factors.zzz${tint("surface")};
#endif
    result.Diffuse = vec3(ltcfit_matte_rect(${normal}, ${place}, false))${tint("")};
    return result;`));
}

/** @param {Language} language */
function patchedHelpers(language) {
  const { includes: { ltcHelperFunctions: stock }, library, able } = language;
  needWords(stock, "ltcHelperFunctions", "areaLightData Diffuse Specular Fresnel");
  let ours = withFactors(stock, language, false);
  if (/WithEmission|FetchDiffuseFilteredTexture/.test(stock)) {
    functionIn(stock, "FetchDiffuseFilteredTexture", language.sampled("").length + 4);
    ours = withFactors(ours, language, true);
  }
  return `#if ${able}\n${link(library)}${ours}\n#else\n${stock}\n#endif\n`;
}

/** Light {X} as its centre and half-axes. @param {Language} language */
const placeOf = ({ position }) => [`(light{X}.vLightData.xyz - ${position})`, "(-light{X}.vLightWidth.xyz)", "light{X}.vLightHeight.xyz"];

/** What is kept of each light, and its type. */
const RESULTS = Object.entries({ point: "vec4", specular: "vec3", coat: "vec3", sheen: "vec3" });

/**
 * The includes that are repeated for every light in and before the loop of `loopOverLights`.
 * @param {Language} language
 */
function stepsOfLoop(language) {
  const [, u, v] = placeOf(language);
  const forEach = (/** @type {string} */ code) => `#ifdef AREALIGHT{X}\n${language.finish(code)}\n#endif\n`;
  const inTurn = (/** @type {string} */ code) => forEach(`if (ltcfit_i == ltcfit_turn{X}) { ${code} }`);
  return {
    ltcfitDeclare: forEach(`${RESULTS.map(([name, type]) => `${language.declare(type, `ltcfit_${name}{X}`)} = ${type}(0.0);`).join(" ")}
      ${language.declare("int", "ltcfit_turn{X}")} = ltcfit_count; ltcfit_count += 1;`),
    ltcfitChoose: inTurn(`center = light{X}.vLightData.xyz; u = ${u}; v = ${v};`),
    ltcfitKeep: inTurn(RESULTS.map(([name]) => `ltcfit_${name}{X} = ${name};`).join(" ")),
  };
}

/**
 * The engine repeats its code for each light, and ours would compile slowly that way. So the first area light makes
 * each layer's surface and integrates all of them in one loop.
 * @param {Language} language
 * @param {string} f90
 */
function loopOverLights({ declare, sampled, read, position, uniforms }, f90) {
  const texels = ["areaLightsLTC1Sampler", "areaLightsLTC2Sampler"].map((table) => `${read}(${sampled(table)}, ltcfit_uv, 0.0)`);
  const surface = (/** @type {string} */ name) => declare("LtcfitSurface", `ltcfit_${name}_layer`);
  const alpha = (/** @type {string[]} */ ...roughnesses) => `convertRoughnessToAverageSlope(max(${roughnesses}))`;
  const forEachLight = (/** @type {string} */ step) => `#include<ltcfit${step}>[0..maxSimultaneousLights]`;
  const coat = `clearcoatOut.clearCoatNormalW, viewDirectionW, sqrt(${alpha("clearcoatOut.clearCoatRoughness", "clearcoatOut.clearCoatAARoughnessFactors.x")})`;
  const sheen = (/** @type {string} */ roughness) =>
    `${surface("sheen")} = ltcfit_sheen(normalW, viewDirectionW, sqrt(${alpha(roughness, "AARoughnessFactors.x")}), vec3(1.0), false);`;
  return `
${declare("vec2", "ltcfit_uv")};
#ifdef SPECULARTERM
${declare("vec3", "ltcfit_f90")} = ${f90};
#ifdef IRIDESCENCE
ltcfit_f90 = mix(ltcfit_f90, clearcoatOut.specularEnvironmentR0, iridescenceIntensity);
#endif
#ifdef ANISOTROPIC
${declare("vec2", "ltcfit_roughness")} = max(sqrt(getAnisotropicRoughness(${alpha("roughness", "0.0")}, anisotropicOut.anisotropy)), AARoughnessFactors.xx);
${declare("LtcfitBrushing", "ltcfit_axes")} = ltcfit_brushing(normalW, anisotropicOut.anisotropicTangent, anisotropicOut.anisotropicBitangent, viewDirectionW, ltcfit_roughness);
ltcfit_uv = ltcfit_brushed_uv(ltcfit_axes);
${surface("base")} = ltcfit_brushed(${texels}, ltcfit_axes, clearcoatOut.specularEnvironmentR0, ltcfit_f90);
#else
${declare("float", "ltcfit_roughness")} = sqrt(${alpha("roughness", "AARoughnessFactors.x")});
ltcfit_uv = ltcfit_glossy_uv(normalW, viewDirectionW, ltcfit_roughness);
${surface("base")} = ltcfit_glossy(${texels}, normalW, viewDirectionW, ltcfit_roughness, clearcoatOut.specularEnvironmentR0, ltcfit_f90);
#endif
#endif
#ifdef CLEARCOAT
ltcfit_uv = ltcfit_glossy_uv(${coat});
${surface("coat")} = ltcfit_glossy(${texels}, ${coat}, ${uniforms}vClearCoatRefractionParams.xxx, vec3(1.0));
#endif
#ifdef SHEEN
#ifdef SHEEN_LINKWITHALBEDO
${sheen("sheenOut.sheenIntensity")}
#else
${sheen("sheenOut.sheenRoughness")}
#endif
#endif
${declare("int", "ltcfit_count")} = 0;
${forEachLight("Declare")}
for (${declare("int", "ltcfit_i")} = 0; ltcfit_i < ltcfit_count; ltcfit_i++) {
${["center", "u", "v", "specular", "coat", "sheen"].map((name) => `${declare("vec3", name)} = vec3(0.0);`).join(" ")}
${forEachLight("Choose")}
center -= ${position};
${declare("vec4", "point")} = ltcfit_matte_point(normalW, ltcfit_matte_vector(normalW, center, u, v, false));
#if defined(SPECULARTERM) && defined(ANISOTROPIC)
specular = ltcfit_brushed_rect(ltcfit_base_layer, ltcfit_axes, center, u, v);
#elif defined(SPECULARTERM)
specular = ltcfit_rect(ltcfit_base_layer, center, u, v, false);
#endif
#ifdef CLEARCOAT
coat = ltcfit_rect(ltcfit_coat_layer, center, u, v, false) * clearcoatOut.clearCoatIntensity;
#endif
#ifdef SHEEN
sheen = ltcfit_sheen_rect(ltcfit_sheen_layer, center, u, v);
#endif
${forEachLight("Keep")}
}`;
}

/**
 * The lines of the branch that starts at `first`, as far as its #elif, #else or #endif.
 * @param {string[]} lines
 * @param {number} first
 */
function branchAt(lines, first) {
  let end = first + 1;
  for (let depth = 0; end < lines.length && (depth > 0 || !/^#\s*(el|endif)/.test(lines[end])); end++) {
    depth += Number(/^#\s*if/.test(lines[end])) - Number(/^#\s*endif/.test(lines[end]));
  }
  return lines.slice(first + 1, end).join("\n");
}

/**
 * Gives PBRMaterial a branch for area lights: the engine's own for a directional light, with our integrals in place
 * of its glossy BRDFs. So its diffuse model and its layering apply to area lights as they do to its other lights.
 * @param {Language} language
 */
function patchedLights(language) {
  const { includes, able, declare, sampled, finish } = language;
  const lines = (includes.lightFragment ?? "").split(/\r?\n/);
  const first = lines.findIndex((line) => /^#\s*(ifdef\s+PBR|(el)?if\s+defined\(\s*PBR\s*\))\s*$/.test(line));
  need(first >= 0, "a branch for PBR in lightFragment");
  const stock = branchAt(lines, first);
  needWords(stock, "lightFragment", "computeDirectionalPreLightingInfo areaLightsLTC1Sampler areaLightsLTC2Sampler vLightWidth vLightHeight " +
    "viewDirectionW normalW AARoughnessFactors specularEnvironmentR0 anisotropicTangent anisotropicBitangent clearCoatNormalW clearCoatRoughness " +
    "clearCoatAARoughnessFactors clearCoatIntensity sheenRoughness sheenIntensity iridescenceIntensity");
  const f90 = hasWord(stock, "colorReflectanceF90") ? "reflectivityOut.colorReflectanceF90" : "specularEnvironmentR90";

  let layering = stock.replaceAll("AREALIGHT{X}", "LTCFIT_NEVER");
  const lit = (/** @type {string} */ layer) => `ltcfit_${layer}{X} * light{X}.vLightSpecular.rgb`;
  for (const [member, code] of [
    ["specular", `info.specular = ${lit("specular")};`],
    ["sheen", `info.sheen = ${lit("sheen")};`],
    ["clearCoat", `$& info.clearCoat = vec4(${lit("coat")}, info.clearCoat.w);`],
  ]) {
    const statement = RegExp(`\\binfo\\.${member}\\s*=\\s*compute[^;]*;`, "g");
    need(statement.test(layering), `a statement that sets info.${member} in lightFragment`);
    layering = layering.replace(statement, code);
  }
  const tint = (/** @type {string} */ layer) =>
    picture(sampled("rectAreaLightEmissionTexture{X}"), placeOf(language), layer && `ltcfit_${layer}_layer`);
  const ours = finish(`
#ifndef LTCFIT_INTEGRATED
#define LTCFIT_INTEGRATED
${loopOverLights(language, f90)}
#endif
preInfo = computeDirectionalPreLightingInfo(vec4(-ltcfit_point{X}.xyz, 0.0), viewDirectionW, normalW);
${declare("vec3", "ltcfit_size{X}")} = vec3(ltcfit_point{X}.w / preInfo.NdotL);
#ifdef RECTAREALIGHTEMISSIONTEXTURE{X}
${declare("vec3", "ltcfit_tint{X}")} = ${tint("")};
ltcfit_size{X} *= ltcfit_tint{X};
ltcfit_sheen{X} *= ltcfit_tint{X};
#ifdef SPECULARTERM
ltcfit_specular{X} *= ${tint("base")};
#endif
#ifdef CLEARCOAT
ltcfit_coat{X} *= ${tint("coat")};
#endif
#endif`);
  const transmitted = hasWord(stock, "diffuseTransmission") ? "#ifdef SS_TRANSLUCENCY\ninfo.diffuseTransmission *= ltcfit_size{X};\n#endif\n" : "";
  lines[first] = `#${lines[first].includes("elif") ? "elif" : "if"} defined(PBR) && defined(AREALIGHT{X}) && defined(AREALIGHTUSED) && ` +
    `defined(AREALIGHTSUPPORTED) && ${able}${ours}\n${layering}\ninfo.diffuse *= ltcfit_size{X};\n${transmitted}#elif defined(PBR)`;
  return lines.join("\n");
}

/**
 * @param {Scene} scene
 * @param {Uint16Array} halves
 */
function upload(scene, halves) {
  const { TEXTURE_BILINEAR_SAMPLINGMODE, TEXTURETYPE_HALF_FLOAT, TEXTURE_CLAMP_ADDRESSMODE } = Constants;
  // The engine owns it and not the scene, which keeps it out of asset containers and saved scenes.
  const texture = RawTexture.CreateRGBATexture(halves, SIZE, SIZE, scene.getEngine(), false, false, TEXTURE_BILINEAR_SAMPLINGMODE, TEXTURETYPE_HALF_FLOAT);
  texture.wrapU = texture.wrapV = TEXTURE_CLAMP_ADDRESSMODE;
  scene.onDisposeObservable.addOnce(() => texture.dispose());
  return texture;
}

function patchEngine() {
  if (LANGUAGES[0].includes.ltcfitKeep) return;
  const patches = LANGUAGES.map((language) =>
    ({ ltcHelperFunctions: patchedHelpers(language), lightFragment: patchedLights(language), ...stepsOfLoop(language) }));
  needWords(String(AreaLight.prototype.transferTexturesToEffect), "AreaLight", "_ltcTextures LTC1 LTC2");
  if (EngineStore.Instances.some((engine) => engine.scenes.some((scene) => scene._ltcTextures))) {
    throw new Error("installAreaLights was called after the first area light was made");
  }

  LANGUAGES.forEach(({ includes }, i) => Object.assign(includes, patches[i]));
  // An area light downloads the stock table only if its scene has none.
  const table = tableTexels().map((texels) => Uint16Array.from(texels, ToHalfFloat));
  Object.defineProperty(Scene.prototype, "_ltcTextures", {
    configurable: true,
    get() {
      const value = { LTC1: upload(this, table[0]), LTC2: upload(this, table[1]) };
      Object.defineProperty(this, "_ltcTextures", { value, writable: true });
      return value;
    },
  });
}

export function installAreaLights() {
  return attempt(patchEngine);
}
