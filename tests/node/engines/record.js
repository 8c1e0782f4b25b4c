// Runs before a page's scripts. Keeps in `lastDraw` all that is needed to repeat its last large WebGL draw outside a
// browser: the shaders, uniforms, buffers and textures. Bytes are in base 64.
globalThis.recorded = []; // scene.js adds that of each picture
const sources = new Map();
const uploads = new Map();

function after(name, note) {
  const call = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...words) {
    call.apply(this, words);
    note(this, ...words);
  };
}

const encoded = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength).toBase64();
const range = (count) => [...Array(count).keys()];

function contents(gl, buffer) {
  const bound = gl.getParameter(gl.COPY_READ_BUFFER_BINDING);
  gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
  const bytes = new Uint8Array(gl.getBufferParameter(gl.COPY_READ_BUFFER, gl.BUFFER_SIZE));
  gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, bytes);
  gl.bindBuffer(gl.COPY_READ_BUFFER, bound);
  return encoded(bytes);
}

function uploadsTo(gl, unit) {
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  gl.activeTexture(gl.TEXTURE0 + unit);
  const calls = uploads.get(gl.getParameter(gl.TEXTURE_BINDING_2D)) ?? [];
  gl.activeTexture(active);
  return calls;
}

after("linkProgram", (gl, program) => {
  const stages = gl.getAttachedShaders(program);
  sources.set(program, stages.map((stage) => [gl.getShaderParameter(stage, gl.SHADER_TYPE), gl.getShaderSource(stage)]));
});

for (const name of ["texStorage2D", "texImage2D", "texSubImage2D", "texParameteri"]) {
  after(name, (gl, ...words) => {
    const fromImage = name.includes("Image") && !(words[8] === null || ArrayBuffer.isView(words[8]));
    if (words[0] !== gl.TEXTURE_2D || fromImage) return;
    const texture = gl.getParameter(gl.TEXTURE_BINDING_2D);
    const given = words.slice(0, 9).map((word) => (ArrayBuffer.isView(word) ? encoded(word) : word));
    uploads.set(texture, [...(uploads.get(texture) ?? []), [name, given]]);
  });
}

after("drawElements", (gl, mode, count, type) => {
  if (count < 1000) return;
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  const each = (kind) => range(gl.getProgramParameter(program, kind));
  const uniforms = each(gl.ACTIVE_UNIFORMS)
    .map((i) => gl.getActiveUniform(program, i))
    .flatMap(({ name, size, type }) => range(size).map((k) => [name.replace(/\[0\]$/, `[${k}]`), type]))
    .filter(([name]) => gl.getUniformLocation(program, name))
    .map(([name, type]) => [name, type, gl.getUniform(program, gl.getUniformLocation(program, name))])
    .map(([name, type, value]) => [name, type, Array.from(value.length ? value : [value], Number)]);
  const textures = uniforms
    .filter(([, type]) => type === gl.SAMPLER_2D || type === gl.UNSIGNED_INT_SAMPLER_2D)
    .map(([, , [unit]]) => [unit, uploadsTo(gl, unit)]);
  const blocks = each(gl.ACTIVE_UNIFORM_BLOCKS).map((i) => {
    const bound = (what) => gl.getIndexedParameter(what, gl.getActiveUniformBlockParameter(program, i, gl.UNIFORM_BLOCK_BINDING));
    return [gl.getActiveUniformBlockName(program, i), contents(gl, bound(gl.UNIFORM_BUFFER_BINDING)), bound(gl.UNIFORM_BUFFER_START)];
  });
  const attributes = each(gl.ACTIVE_ATTRIBUTES).flatMap((i) => {
    const { name } = gl.getActiveAttrib(program, i);
    const place = gl.getAttribLocation(program, name);
    const array = (what) => gl.getVertexAttrib(place, gl[`VERTEX_ATTRIB_ARRAY_${what}`]);
    if (place < 0 || !array("ENABLED")) return [];
    const offset = gl.getVertexAttribOffset(place, gl.VERTEX_ATTRIB_ARRAY_POINTER);
    return [[name, contents(gl, array("BUFFER_BINDING")), ...["SIZE", "TYPE", "STRIDE"].map(array), offset]];
  });
  const indices = contents(gl, gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING));
  const front = gl.getParameter(gl.FRONT_FACE);
  globalThis.lastDraw = { shaders: sources.get(program), uniforms, textures, blocks, attributes, indices, count, type, front };
});
