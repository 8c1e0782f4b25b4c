// node refusals.js DRIVER CHANGE: makes one change to an engine, as another version might, and prints what
// installAreaLights returned and logged, and what it changed.
import { writeSync } from "node:fs";

const [driver, change] = process.argv.slice(2);
const warnings = [];
console.log = () => {}; // engines greet there
console.warn = (text) => warnings.push(text);

function edit(stores, key, from, to) {
  for (const store of stores) {
    const text = String(store[key]).replaceAll(from, to);
    if (text === String(store[key])) throw new Error(`${key} has no ${from}`);
    store[key] = typeof store[key] === "string" ? text : Object.assign(() => {}, { toString: () => text });
  }
}

// Each gives its entry and arguments, the `shaders` that the add-on changes, whether stock lights have a table, and
// changes. Those whose names start with "same" keep the structure.
const ENGINES = {
  async threejs() {
    const { ShaderChunk, UniformsLib } = await import("three");
    const functions = (...change) => edit([ShaderChunk], "lights_physical_pars_fragment", ...change);
    return {
      entry: "three",
      shaders: () => ShaderChunk,
      hasTable: () => Boolean(UniformsLib.LTC_HALF_1),
      changes: {
        "same but for names": () => functions(/\bgeometryViewDir\b|\n\t/g, (found) => (found.trim() ? "towardsEye" : "\n  ")),
        "no function": () => functions("RE_Direct_Physical", "RE_Punctual"),
        "no loop": () => edit([ShaderChunk], "lights_fragment_begin", "RE_Direct_RectArea(", "shadeRectangle("),
      },
    };
  },
  async threejs_nodes() {
    const { PhysicalLightingModel: { prototype: model }, RectAreaLightNode } = await import("three/webgpu");
    let table;
    RectAreaLightNode.setLTC = (given) => (table = given);
    return {
      entry: "three/webgpu",
      shaders: () => [model.start, model.directRectArea].map(String),
      hasTable: () => Boolean(table?.LTC_HALF_1),
      changes: {
        "same but for the table's place": () => delete RectAreaLightNode.setLTC,
        "no half width": () => edit([model], "directRectArea", "halfWidth", "right"),
      },
    };
  },
  async babylon() {
    const { ShaderStore } = await import("@babylonjs/core/Engines/shaderStore.js");
    const { NullEngine } = await import("@babylonjs/core/Engines/nullEngine.js");
    const { Scene } = await import("@babylonjs/core/scene.js");
    const stores = [ShaderStore.IncludesShadersStore, ShaderStore.IncludesShadersStoreWGSL];
    return {
      entry: "babylon",
      shaders: () => stores,
      hasTable: () => !("_ltcTextures" in Scene.prototype), // it then downloads its own
      changes: {
        "same but for names": () => edit(stores, "ltcHelperFunctions", /\bhalfWidth\b/g, "right"),
        "no WGSL function": () => edit(stores.slice(1), "ltcHelperFunctions", "FresnelWithEmission", "FresnelWithTexture"),
        "too late": () => (new Scene(new NullEngine())._ltcTextures = {}),
      },
    };
  },
  async playcanvas() {
    const pc = await import("playcanvas");
    const canvas = { id: "canvas", getBoundingClientRect: () => ({ width: 1, height: 1 }) };
    const app = new pc.AppBase(canvas);
    app.init(Object.assign(new pc.AppOptions(), { graphicsDevice: new pc.NullGraphicsDevice(canvas) }));
    const maps = ["glsl", "wgsl"].map((language) => pc.ShaderChunks.get(app.graphicsDevice, language));
    const stores = maps.map((map) => new Proxy({}, { get: (_, key) => map.get(key), set: (_, key, value) => Boolean(map.set(key, value)) }));
    return {
      entry: "playcanvas",
      given: [app],
      shaders: () => maps.map((map) => [...map]),
      hasTable: () => app.scene.lighting.areaLightsEnabled,
      changes: {
        "same but for a constant": () => edit(stores, "ltcPS", "0.001", "0.002"),
        "no coat in WGSL": () => edit(stores.slice(1), "lightFunctionLightPS", "getDiskLightSpecularCC", "getCoat"),
      },
    };
  },
};

const { entry, given = [], shaders, hasTable, changes } = await ENGINES[driver]();
const { installAreaLights } = await import(`ltcfit/${entry}`);

function attempt() {
  const before = JSON.stringify(shaders());
  return { ...installAreaLights(...given), changed: JSON.stringify(shaders()) !== before };
}

changes[change]();
writeSync(1, JSON.stringify({ first: attempt(), warnings: [...warnings], hasTable: hasTable(), again: attempt() }));
process.exit(); // an engine may have left timers
