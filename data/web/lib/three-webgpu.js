// The add-on for three.js's WebGPURenderer, on either of its backends.
import * as THREE from "three/webgpu";
import * as glsl from "./glsl.js";
import { attempt, codeOf, need, needWords, parametersOf } from "./patch.js";
import { RectAreaLightTexturesLib } from "./three-table.js";
import * as wgsl from "./wgsl.js";

const { TSL } = THREE; // which has more nodes than three/tsl in 0.185

/** @typedef {any} Node A node of three.js's shading language, for which its package has no types. */
/** @typedef {import("./patch.js").Declaration} Declaration */

/**
 * How a further module changes one light. `place` is the light as [center, u, v], in view space and relative to the
 * shaded point. It shines along cross(u, v).
 * @typedef {object} Hooks
 * @property {(normal: Node, place: Node[]) => Node} [vector] Lambert's vector form factor, for another shape.
 * @property {(surface: Node, place: Node[]) => Node} [reflected] What a surface reflects of it, for another shape.
 * @property {(surface: Node, place: Node[], matte: boolean) => Node} [filter] The share of it that reaches a surface.
 *   It is asked for the diffuse layer, where `matte` is true, and for each other one.
 */

/** @typedef {(lightNode: Node, builder: Node) => Hooks | undefined} Feature Returns nothing for a plain rectangle. */

/** @type {Set<Feature>} */
const features = new Set();

/** @type {Map<Declaration, Node>} */
const codeNodes = new Map();

/** @type {WeakMap<object, Record<string, Node>[]>} The lights that each lighting model has been given. */
const gathered = new WeakMap();

let revision = 0;

/** @param {Declaration} declaration */
function codeNode(declaration) {
  if (!codeNodes.has(declaration)) codeNodes.set(declaration, TSL.code(codeOf(declaration), declaration.slice(1).map(codeNode)));
  return codeNodes.get(declaration);
}

/** @type {Map<Declaration, (...inputs: Node[]) => Node>} */
const callers = new Map();

/**
 * A function of glsl.js and wgsl.js as a function of nodes, in the language of the builder's backend.
 * @param {Node} builder
 * @param {Declaration} inGlsl
 * @param {Declaration} inWgsl
 */
export function native(builder, inGlsl, inWgsl) {
  const [declaration, parse] = builder.renderer.backend.isWebGPUBackend ? [inWgsl, TSL.wgslFn] : [inGlsl, TSL.glslFn];
  if (!callers.has(declaration)) {
    // The engine writes a function that it calls itself, so it gets one that only passes the call on.
    const head = declaration[0].split("{")[0].replaceAll("highp ", ""), [name] = /\w+(?=\()/.exec(head);
    callers.set(declaration, parse(`${head.replace(name, `${name}_node`)}{ return ${name}(${parametersOf(head)}); }`, [codeNode(declaration)]));
  }
  return callers.get(declaration);
}

/**
 * The surface of each layer.
 * @param {Node} model
 * @param {Node} builder
 */
function layersOf(model, builder) {
  const { normalView: normal, positionViewDirection: view, roughness, vec3 } = TSL;
  const { LTC_HALF_1, LTC_HALF_2 } = RectAreaLightTexturesLib;
  /** @type {(uv: Node) => Node[]} */
  const texels = (uv) => [LTC_HALF_1, LTC_HALF_2].map((table) => TSL.texture(table, uv, 0));
  /** @type {(facing: Node, rough: Node, ...reflectances: Node[]) => Node} */
  const glossy = (facing, rough, ...reflectances) => {
    const uv = native(builder, glsl.ltcfit_glossy_uv, wgsl.ltcfit_glossy_uv)(facing, view, rough).toVar();
    return native(builder, glsl.ltcfit_glossy, wgsl.ltcfit_glossy)(...texels(uv), facing, view, rough, ...reflectances).toConst();
  };
  const brushing = model.anisotropy && native(builder, glsl.ltcfit_brushing, wgsl.ltcfit_brushing)(
    normal, TSL.anisotropyT, TSL.anisotropyB, view, TSL.vec2(TSL.alphaT.sqrt(), roughness)).toConst();
  /** @type {(...reflectances: Node[]) => Node} */
  const brushed = (...reflectances) => {
    const uv = native(builder, glsl.ltcfit_brushed_uv, wgsl.ltcfit_brushed_uv)(brushing).toVar();
    return native(builder, glsl.ltcfit_brushed, wgsl.ltcfit_brushed)(...texels(uv), brushing, ...reflectances).toConst();
  };
  const reflectances = [TSL.specularColorBlended, vec3(TSL.specularF90)].map((f) =>
    (model.iridescence ? TSL.mix(f, model.iridescenceFresnel, TSL.iridescence) : f).mul(model.multiScatteringCompensation ?? 1));
  return {
    brushing,
    base: model.anisotropy ? brushed(...reflectances) : glossy(normal, roughness, ...reflectances),
    coat: model.clearcoat && glossy(TSL.clearcoatNormalView, TSL.clearcoatRoughness, vec3(0.04), vec3(1)),
    sheen: model.sheen && native(builder, glsl.ltcfit_sheen, wgsl.ltcfit_sheen)(normal, view, TSL.sheenRoughness, TSL.sheen, TSL.bool(true)).toConst(),
  };
}

/**
 * What the base reflects of a point light that gives unit irradiance, by the engine's own function.
 * @param {Node} model
 * @param {Node} builder
 * @param {Node} lightDirection
 * @param {boolean} sheen Whether the base lies under its sheen.
 */
function reflectPoint(model, builder, lightDirection, sheen) {
  const [directDiffuse, directSpecular, sheenSpecularDirect] = [0, 0, 0].map(() => TSL.vec3().toVar());
  const lightColor = TSL.vec3(TSL.normalView.dot(lightDirection).reciprocal());
  const layers = Object.assign(Object.create(model), { clearcoat: false, sheen, sheenSpecularDirect });
  THREE.PhysicalLightingModel.prototype.direct.call(layers, { lightDirection, lightColor, reflectedLight: { directDiffuse, directSpecular } }, builder);
  return { diffuse: directDiffuse, specular: directSpecular };
}

/**
 * Adds what each layer reflects of one light.
 * @param {Node} model
 * @param {Node} builder
 * @param {ReturnType<typeof layersOf>} layers
 * @param {Node[]} light Its colour, and then its place.
 * @param {Hooks[]} hooks
 */
function shade(model, builder, layers, [color, ...place], hooks) {
  const { normalView: normal, vec3 } = TSL;
  const { directDiffuse, directSpecular } = builder.context.reflectedLight;
  const shape = hooks.find((hook) => hook.reflected);
  /** @type {(surface: Node) => Node} */
  const glossy = (surface) => shape?.reflected(surface, place) ?? native(builder, glsl.ltcfit_rect, wgsl.ltcfit_rect)(surface, ...place, TSL.bool(false));
  /** @type {(surface: Node, matte: boolean) => Node} */
  const arriving = (surface, matte) => hooks.reduce((passed, { filter }) => (filter ? passed.mul(filter(surface, place, matte)) : passed), color);

  const vector = shape?.vector(normal, place) ?? native(builder, glsl.ltcfit_matte_vector, wgsl.ltcfit_matte_vector)(normal, ...place, TSL.bool(false));
  const point = native(builder, glsl.ltcfit_matte_point, wgsl.ltcfit_matte_point)(normal, vector).toVar();
  const diffuseColor = arriving(native(builder, glsl.ltcfit_lambert, wgsl.ltcfit_lambert)(normal, vec3(1)), true).toVar();
  const covered = reflectPoint(model, builder, point.xyz, model.sheen);
  const bare = model.sheen ? reflectPoint(model, builder, point.xyz, false) : covered;
  directDiffuse.addAssign(covered.diffuse.mul(diffuseColor, point.w));

  const base = model.anisotropy && !shape
    ? native(builder, glsl.ltcfit_brushed_rect, wgsl.ltcfit_brushed_rect)(layers.base, layers.brushing, ...place) : glossy(layers.base);
  let specular = base.mul(arriving(layers.base, false));
  if (!model.multiScatteringCompensation) {
    // These versions add a wide lobe for the light that bounces more than once.
    const once = TSL.BRDF_GGX({
      lightDirection: point.xyz, f0: TSL.specularColorBlended, f90: 1, roughness: TSL.roughness, f: model.iridescenceFresnel,
      USE_IRIDESCENCE: model.iridescence, USE_ANISOTROPY: model.anisotropy,
    });
    specular = specular.add(bare.specular.sub(once).max(0).mul(diffuseColor, point.w));
  }
  if (model.sheen) {
    // The share that sheen lets through is not exported, so it is found as a ratio.
    specular = specular.mul(covered.specular.add(1e-30).div(bare.specular.add(1e-30)));
    const sheen = shape ? glossy(layers.sheen) : native(builder, glsl.ltcfit_sheen_rect, wgsl.ltcfit_sheen_rect)(layers.sheen, ...place);
    model.sheenSpecularDirect.addAssign(sheen.mul(arriving(layers.sheen, false)));
  }
  directSpecular.addAssign(specular);
  if (model.clearcoat) model.clearcoatSpecularDirect.addAssign(glossy(layers.coat).mul(arriving(layers.coat, false)));
}

/** @type {(light: Record<string, Node>) => Node[]} */
const vectorsOf = ({ lightColor, lightPosition, halfWidth, halfHeight }) =>
  [lightColor, lightPosition.sub(TSL.positionView), halfWidth.negate(), halfHeight];

/**
 * Plain rectangles share one loop, so that the shader compiles as fast for many lights as for one.
 * @param {Node} model
 * @param {Node} builder
 * @param {Record<string, Node>[]} lights
 */
function shadeAll(model, builder, lights) {
  const layers = layersOf(model, builder);
  const plain = [];
  for (const light of lights) {
    const hooks = Array.from(features, (feature) => feature(light.lightNode, builder)).filter(Boolean);
    if (hooks.length) shade(model, builder, layers, vectorsOf(light).map((vector) => vector.toVar()), hooks);
    else plain.push(light);
  }
  if (!plain.length) return;
  // The engine clears a sum where it is first used, which must not be inside the loop.
  const { directDiffuse, directSpecular } = builder.context.reflectedLight;
  for (const sum of [directDiffuse, directSpecular, model.clearcoatSpecularDirect, model.sheenSpecularDirect]) sum?.addAssign(TSL.vec3());
  TSL.Loop(plain.length, (/** @type {{i: Node}} */ { i }) => {
    const current = [0, 0, 0, 0].map(() => TSL.vec3().toVar());
    plain.forEach((light, index) => {
      TSL.If(i.equal(index), () => vectorsOf(light).forEach((vector, k) => current[k].assign(vector)));
    });
    shade(model, builder, layers, current, []);
  });
}

function patchModel() {
  const model = THREE.PhysicalLightingModel?.prototype;
  need(model?.start && model.direct && model.directRectArea, "PhysicalLightingModel's start, direct and directRectArea");
  need(TSL.specularColorBlended && TSL.alphaT && TSL.anisotropyT && TSL.anisotropyB && TSL.clearcoatNormalView && TSL.BRDF_GGX, "the material's nodes in TSL");
  // Bundlers rename variables but not properties.
  needWords(String(model.directRectArea), "directRectArea", "lightColor lightPosition halfWidth halfHeight");
  needWords(String(model.direct), "PhysicalLightingModel.direct", "lightDirection lightColor reflectedLight directDiffuse directSpecular " +
    "sheenSpecularDirect clearcoatSpecularDirect iridescenceFresnel anisotropy");
  need(THREE.LightsNode?.prototype.customCacheKey, "LightsNode.customCacheKey");

  setTable();
  const { start } = model;
  model.directRectArea = function (/** @type {Record<string, Node>} */ light, /** @type {Node} */ builder) {
    if (gathered.has(this)) gathered.get(this).push(light);
    else shadeAll(this, builder, [light]);
  };
  model.start = function (/** @type {Node} */ builder) {
    const lights = [];
    gathered.set(this, lights);
    start.call(this, builder);
    gathered.delete(this);
    if (lights.length) shadeAll(this, builder, lights);
  };
  // A new key has materials that were drawn before compile again.
  const { customCacheKey } = THREE.LightsNode.prototype;
  THREE.LightsNode.prototype.customCacheKey = function () {
    return customCacheKey.call(this) + revision;
  };
  // Before 0.187 the engine finds a light's node by its exact class, and so misses subclasses.
  const { setupLightsNode } = THREE.LightsNode.prototype;
  THREE.LightsNode.prototype.setupLightsNode = function (/** @type {Node} */ builder) {
    const classes = builder.renderer.library.lightNodes;
    for (const { isRectAreaLight, constructor } of this.getLights()) {
      if (isRectAreaLight && classes && !classes.has(constructor)) classes.set(constructor, classes.get(THREE.RectAreaLight));
    }
    return setupLightsNode.call(this, builder);
  };
  rebuildMaterials();
}

/** This is for the package's own modules. */
export function rebuildMaterials() {
  revision++;
}

/** The engine's light node wants a table, though our shading reads its own. */
function setTable() {
  const table = RectAreaLightTexturesLib.init();
  THREE.RectAreaLightNode?.setLTC?.({ ...table });
}

/** @returns {import("./install.js").Installation} */
export function installAreaLights() {
  return revision ? { installed: true } : attempt(patchModel, setTable);
}

/**
 * Installs the add-on with one more feature. This is for the package's own modules.
 * @param {Feature} feature
 */
export function extend(feature) {
  const result = installAreaLights();
  if (result.installed && !features.has(feature)) revision += features.add(feature).size;
  return result;
}
