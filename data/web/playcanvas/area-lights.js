// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target playcanvas -o DIR
// You may use and change this file without any condition.

// The add-on for PlayCanvas.
import * as pc from "playcanvas";
import * as glsl from "./area-lights-glsl.js";
import { attempt, blockIn, functionIn, hasWord, highp, link, need, needWords } from "./area-lights-shared.js";
import { tableTexels } from "./area-lights-table.js";
import * as wgsl from "./area-lights-wgsl.js";

/**
 * @typedef {object} Language
 * @property {string} name
 * @property {import("./area-lights-shared.js").Declaration[]} library
 * @property {(code: string) => string} finish
 * @property {(type: string, name: string) => string} global
 * @property {(texture: string, uv: string) => string} read
 * @property {string} clustered The function that shades a clustered light, as far as the name of its result.
 */

/** @type {Language[]} */
const LANGUAGES = [
  {
    name: "glsl",
    library: [glsl.ltcfit_glossy_uv, glsl.ltcfit_glossy, glsl.ltcfit_rect, glsl.ltcfit_disk, glsl.ltcfit_sphere, glsl.ltcfit_matte_rect, glsl.ltcfit_matte_disk],
    finish: highp,
    global: (type, name) => `${type} ${name};`,
    read: (texture, uv) => `texture2DLod(${texture}, ${uv}, 0.0)`,
    clustered: "vec3 ltcfit_clustered(LtcfitSurface surface, bool rect, bool disk) { vec3 color",
  },
  {
    name: "wgsl",
    library: [wgsl.ltcfit_glossy_uv, wgsl.ltcfit_glossy, wgsl.ltcfit_rect, wgsl.ltcfit_disk, wgsl.ltcfit_sphere, wgsl.ltcfit_matte_rect, wgsl.ltcfit_matte_disk],
    finish: (code) => code,
    global: (type, name) => `var<private> ${name}: ${type.replace("vec3", "vec3f")};`,
    read: (texture, uv) => `textureSampleLevel(${texture}, ${texture}Sampler, ${uv}, 0.0)`,
    clustered: "fn ltcfit_clustered(surface: LtcfitSurface, rect: bool, disk: bool) -> vec3f { var color",
  },
];

/**
 * What a surface reflects of the current light, by shape. The engine's flat lights shine from both sides.
 * @type {Record<string, (surface: string) => string>}
 */
const SHAPES = {
  Rect: (surface) => `ltcfit_rect(${surface}, ltcfit_center, ltcfit_u, ltcfit_v, true)`,
  Disk: (surface) => `ltcfit_disk(${surface}, ltcfit_center, ltcfit_u, ltcfit_v, true)`,
  Sphere: (surface) => `ltcfit_sphere(${surface}, ltcfit_center, dSphereRadius)`,
};

/**
 * A statement for each shape, which runs for clustered lights of that shape.
 * @param {string} clusters The chunk clusteredLightPS. Newer versions leave out the shapes that the scene lacks.
 * @param {string} rect
 * @param {string} disk
 * @param {(shape: string) => string} statement
 */
function byShape(clusters, rect, disk, statement) {
  return Object.entries({ Rect: rect, Disk: disk, Sphere: `!(${rect}) && !(${disk})` }).map(([shape, chosen]) => {
    const flag = `CLUSTER_AREALIGHT_${shape.toUpperCase()}`;
    return `\n#ifdef ${hasWord(clusters, flag) ? flag : "CLUSTER_AREALIGHTS"}\nif (${chosen}) { ${statement(shape)} }\n#endif\n`;
  }).join("");
}

/**
 * The chunk ltcPS.
 * @param {Record<string, string>} stock
 * @param {Language} language
 * @param {boolean} stockRoughness
 */
function patchedFunctions({ ltcPS: source, clusteredLightPS }, { library, finish, global, read, clustered }, stockRoughness) {
  needWords(source, "ltcPS", "dLTCUV ccLTCUV dSphereRadius areaLightsLutTex1 areaLightsLutTex2 vPositionW");
  /** @type {(name: string, count: number, change: (parameters: string[], body: string) => string) => void} */
  const edit = (name, count, change) => {
    const { parameters, body, withBody } = functionIn(source, name, count);
    source = withBody(change(parameters, body));
  };
  const roughness = (/** @type {string} */ gloss) => `max((1.0 - ${gloss})${stockRoughness ? ` * (1.0 - ${gloss})` : ""}, 0.001)`;
  /** @type {(...names: string[]) => string} */
  const surface = (uv, normal, view, gloss, f0) =>
    `ltcfit_glossy(${read("areaLightsLutTex1", uv)}, ${read("areaLightsLutTex2", uv)}, ${normal}, ${view}, ${roughness(gloss)}, ${f0}, vec3(1.0))`;

  edit("getLTCLightUV", 3, ([gloss, normal, view]) => `return ltcfit_glossy_uv(${normal}, ${view}, ${roughness(gloss)});`);
  edit("calcLTCLightValues", 7, ([gloss, normal, view, f0, coatGloss, coatNormal, coatF0], body) => `${body}
    ltcfit_d = ${surface("dLTCUV", normal, view, gloss, f0)};
    #ifdef LIT_CLEARCOAT
      ltcfit_cc = ${surface("ccLTCUV", coatNormal, view, coatGloss, `vec3(${coatF0})`)};
    #endif`);
  edit("calcRectLightValues", 3, ([center, u, v]) => `ltcfit_center = ${center} - vPositionW; ltcfit_u = ${u}; ltcfit_v = ${v};`);
  edit("calcDiskLightValues", 3, (place) => `calcRectLightValues(${place});`);
  edit("calcSphereLightValues", 3, ([center, u, v]) => `ltcfit_center = ${center} - vPositionW; dSphereRadius = max(length(${u}), length(${v}));`);
  for (const shape of ["Rect", "Disk"]) {
    edit(`get${shape}LightDiffuse`, 4, ([normal]) => `return ltcfit_matte_${shape.toLowerCase()}(${normal}, ltcfit_center, ltcfit_u, ltcfit_v, true);`);
  }
  const globals = [["LtcfitSurface", "d"], ["LtcfitSurface", "cc"], ["vec3", "center"], ["vec3", "u"], ["vec3", "v"]];
  return link(library) + finish(globals.map(([type, name]) => `${global(type, `ltcfit_${name}`)}\n`).join("")) + `${source}
    ${clustered} = vec3(0.0);
      ${byShape(clusteredLightPS, "rect", "disk", (shape) => `color = ${SHAPES[shape]("surface")};`)}
      return color;
    }\n`;
}

/**
 * @param {string} source
 * @param {RegExp} pattern
 * @param {number} count
 * @param {string} what
 * @param {(...groups: string[]) => string} replacement
 */
function replaceEach(source, pattern, count, what, replacement) {
  need(source.match(pattern)?.length === count, what);
  return source.replace(pattern, (_, ...groups) => replacement(...groups));
}

/**
 * The chunk clusteredLightPS. It works out one number for each glossy lobe, and ours are colours.
 * @param {string} stock
 */
function patchedClusters(stock) {
  const [rect, disk] = ["RECT", "DISK"].map((shape) => `light.shape == {LIGHTSHAPE_${shape}}`);
  let source = replaceEach(stock, /\b(d|cc)LTCSpecFres\s*\*\s*areaLightSpecular\w*/g, 2, "two glossy terms in clusteredLightPS", (layer) =>
    `ltcfit_clustered(ltcfit_${layer}, ${rect}, ${disk})`);
  source = source.replace(/\bget(Rect|Disk|Sphere)LightSpecular\w*\([^)]*\)/g, "0.0");
  if (!/\bLTC_Evaluate/.test(source)) return source;

  // Newer versions integrate every lobe in one loop, of which the diffuse ones must stay.
  const { before, body, after } = blockIn(source, /\bfor\s*\(\s*\w+ lobe\b/, "a loop over lobes in clusteredLightPS");
  needWords(body, "the loop over lobes", "diffuseAttenuation transmissionAttenuation worldNormal viewDir lightDirW lightDirNormW 16");
  /** @type {(result: string, normal: string) => string} */
  const diffuse = (result, normal) =>
    byShape(stock, rect, disk, (shape) => `${result} = 16.0 * get${shape}LightDiffuse(${normal}, viewDir, lightDirW, lightDirNormW);`);
  return `${before}${diffuse("diffuseAttenuation", "worldNormal")}
    #ifdef LIT_DIFFUSE_TRANSMISSION${diffuse("transmissionAttenuation", "-worldNormal")}
    #endif\n${after}`;
}

/** @type {WeakMap<object, Record<string, string>[]>} Each device's chunks as they were found, by language. */
const stockChunks = new WeakMap();

let revision = 0;

/**
 * Has materials that were drawn compile again. The engine finds a shader by its defines, whatever its chunks are.
 * @param {pc.AppBase} app
 */
function refreshMaterials(app) {
  app.scene.updateShaders = true;
  if (revision++) return;
  const { prototype } = pc.ProgramLibrary, { getProgram } = prototype;
  prototype.getProgram = function (name, options, ...rest) {
    options.defines?.set("LTCFIT_REVISION", String(revision));
    return getProgram.call(this, name, options, ...rest);
  };
}

/** @param {pc.AppBase} app */
function setTable(app) {
  const [matrices, weights] = tableTexels().map((texels) => Array.from(texels));
  app.setAreaLightLuts(matrices, weights);
  app.scene.lighting.areaLightsEnabled = true;
}

/**
 * @param {pc.AppBase} app
 * @param {boolean} stockRoughness
 */
function patchEngine(app, stockRoughness) {
  const device = app?.graphicsDevice;
  if (!device) throw new Error("installAreaLights was not given the application");
  need(pc.ShaderChunks?.get && pc.ProgramLibrary?.prototype.getProgram, "ShaderChunks.get and ProgramLibrary.getProgram");
  const stores = LANGUAGES.map(({ name }) => pc.ShaderChunks.get(device, name));
  const stock = stockChunks.get(device) ??
    stores.map((store) => Object.fromEntries(["ltcPS", "clusteredLightPS", "lightFunctionLightPS"].map((name) => [name, store.get(name) ?? ""])));
  const specular = /\b(d|cc)LTCSpecFres\s*\*\s*get(Rect|Disk|Sphere)LightSpecular\w*\([^)]*\)/g;
  const patches = LANGUAGES.map((language, i) => ({
    ltcPS: patchedFunctions(stock[i], language, stockRoughness),
    clusteredLightPS: patchedClusters(stock[i].clusteredLightPS),
    lightFunctionLightPS: replaceEach(stock[i].lightFunctionLightPS, specular, 6, "six glossy terms in lightFunctionLightPS", (layer, shape) =>
      SHAPES[shape](`ltcfit_${layer}`)),
  }));

  stockChunks.set(device, stock);
  stores.forEach((store, i) => store.add(patches[i]));
  setTable(app);
  app.setAreaLightLuts = () => {}; // the shader is right only with this table
  refreshMaterials(app);
}

/**
 * @param {pc.AppBase} app
 * @param {{stockRoughness?: boolean}} [options]
 */
export function installAreaLights(app, options) {
  return attempt(() => patchEngine(app, Boolean(options?.stockRoughness)), () => app?.graphicsDevice && setTable(app));
}
