// The live view: the emitted GLSL and the table's texels, with the scene of live.frag, in WebGL2.
/* global element, byId, choice, percent */

const SHADERS = ["ltcfit's shader", "Stock shader"];
const SHAPES = ["Rectangle", "Disk", "Sphere", "Tube"];
const SLIDERS = [
  { name: "roughness", label: "Roughness", min: 0, max: 1, value: 0.35 },
  { name: "ratio", label: "Roughness y ÷ x", min: 0, max: 1, value: 0.5, needs: "anisotropic" },
  { name: "f0", label: "F0 of the floor", min: 0, max: 1, value: 0.04, needs: "fresnel" },
  { name: "size", label: "Light size", min: 0.1, max: 2, value: 1 },
  { name: "height", label: "Light height", glassLabel: "Light depth", min: -1, max: 2.5, value: 1.1 },
  { name: "turn", label: "Light turn", min: -90, max: 90, value: 10, step: 1 },
  { name: "stops", label: "Exposure, in stops", min: -4, max: 4, value: 0, step: 0.1 },
];
const COVERING_TRIANGLE = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

// `table` is { glsl, width, height, depth, textures }, with RGBA halves in base64. Its textures take units from `first` on.
function uploadTable(gl, { width, height, depth, textures }, first) {
  const target = depth > 1 ? gl.TEXTURE_3D : gl.TEXTURE_2D;
  textures.forEach((base64, index) => {
    const halves = new Uint16Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
    gl.activeTexture(gl.TEXTURE0 + first + index);
    gl.bindTexture(target, gl.createTexture());
    if (depth > 1) gl.texImage3D(target, 0, gl.RGBA16F, width, height, depth, 0, gl.RGBA, gl.HALF_FLOAT, halves);
    else gl.texImage2D(target, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.HALF_FLOAT, halves);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) gl.texParameteri(target, wrap, gl.CLAMP_TO_EDGE);
  });
}

function linkProgram(gl, table, first, shape) {
  const samplers = table.textures.map((texture, index) => `table${index}`);
  const fragment = ["#version 300 es", "precision highp float;", "precision highp int;", table.glsl, ...samplers.map((name) => `uniform highp sampler${table.depth > 1 ? 3 : 2}D ${name};`),
    `#define SAMPLERS ${samplers.map((name) => `${name},`).join(" ")}`, `#define ANISOTROPIC ${Number(table.depth > 1)}`, `#define SHAPE ${shape}`,
    byId("live-scene").textContent].join("\n");
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, COVERING_TRIANGLE], [gl.FRAGMENT_SHADER, fragment]]) {
    const stage = gl.createShader(kind);
    gl.shaderSource(stage, source);
    gl.compileShader(stage);
    gl.attachShader(program, stage);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error([gl.getProgramInfoLog(program), ...gl.getAttachedShaders(program).map((stage) => gl.getShaderInfoLog(stage))].join("\n"));
  gl.useProgram(program);
  samplers.forEach((name, index) => gl.uniform1i(gl.getUniformLocation(program, name), first + index));
  return program;
}

// A browser that restores a form would move the thumb and tell no one, so that is turned off.
function slider({ name, label, glassLabel = label, min, max, value, step = 0.01 }, transmits, change) {
  const input = Object.assign(element("input"), { type: "range", id: `live-${name}`, autocomplete: "off", min, max, step, value });
  const shown = Object.assign(element("span.note", input.value), { ariaHidden: "true" });
  input.addEventListener("input", () => {
    shown.textContent = input.value;
    change(name, input.valueAsNumber);
  });
  return element("div.slider", Object.assign(element("label", transmits ? glassLabel : label), { htmlFor: input.id }), shown, input);
}

// A table's scores under each of SHADERS.
const shadersOf = ({ shader, otherShader }) => (shader.stock ? [otherShader, shader] : [shader, otherShader]);

function shaderNote(table) {
  const [ours, stock] = shadersOf(table).map(({ metrics }) => metrics.light);
  return ours * 1.1 < stock || stock * 1.1 < ours ? `The lighting error is ${percent(ours)} under ltcfit's shader, and ${percent(stock)} under a stock one.`
    : "ltcfit's shader has little to correct for this table. Lower the light into the floor to see the two differ.";
}

export function startLiveView({ tables, brdf, renders }) {
  const UNITS_PER_TABLE = 8;
  const canvas = /** @type {HTMLCanvasElement} */ (byId("live-canvas"));
  const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true, antialias: false, alpha: false });
  if (!gl) {
    canvas.closest(".card").replaceWith(element("p.card", "This browser offers no WebGL2, which only this view needs."));
    return;
  }
  /** @type {Record<string, number>} */
  const state = { table: 0, shader: Number(tables[0].shader.stock), shape: 0, ...Object.fromEntries(SLIDERS.map(({ name, value }) => [name, value])) };
  let programs;
  const draw = () => {
    if (gl.isContextLost()) return;
    const { table, shape } = state;
    const program = (programs[[table, shape].join()] ??= linkProgram(gl, tables[table].live, UNITS_PER_TABLE * table, shape));
    const uniforms = { ...state, horizon: shadersOf(tables[table])[1].method,
      transmits: Number(brdf.transmits), fresnel: Number(brdf.fresnel), exposure: renders[shape].exposure * 2 ** state.stops };
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) gl.uniform1f(gl.getUniformLocation(program, `scene_${name}`), value);
    gl.uniform2f(gl.getUniformLocation(program, "scene_pixels"), canvas.width, canvas.height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  const start = () => {
    byId("live-message").textContent = "";
    programs = {};
    tables.forEach(({ live }, index) => uploadTable(gl, live, UNITS_PER_TABLE * index));
    draw();
  };
  canvas.addEventListener("webglcontextrestored", start);
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // which asks for it back
    byId("live-message").textContent = "The browser took away this view's WebGL context. If the picture does not come back, reload the page.";
  });

  const explanation = Object.assign(element("p.note", shaderNote(tables[0])), { id: "live-shader-note" });
  const change = (name, value) => {
    state[name] = value;
    if (name === "table") { // it comes with the shader that it was scored under
      explanation.textContent = shaderNote(tables[value]);
      byId("live-shader").querySelectorAll("button")[Number(tables[value].shader.stock)].click();
    } else draw();
  };
  const buttons = (name, title, labels) => Object.assign(choice(title, labels, (index) => change(name, index), state[name]), { id: `live-${name}` });
  byId("live-controls").append(
    ...(tables.length > 1 ? [buttons("table", "Table", tables.map(({ name }, index) => [element("b", "AB"[index]), ` · ${name}`]))] : []),
    buttons("shader", "Shader", SHADERS), explanation, buttons("shape", "Shape of the light", SHAPES),
    ...SLIDERS.filter(({ needs }) => !needs || brdf[needs]).map((spec) => slider(spec, brdf.transmits, change)));
  for (const { name, live } of tables)
    if (live.resampled) byId("live-lead").append(` To keep the page small, ${name} is resampled to fewer texels here.`);
  start();
}
