// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target playcanvas -o DIR
// You may use and change this file without any condition.

// What every add-on uses to read and change an engine's shader.

/**
 * A constant, struct or function of glsl.js or wgsl.js: its code, and then the declarations that it uses.
 * @typedef {any[]} Declaration
 */

/**
 * A declaration's code, for surfaces with one lobe and Schlick's Fresnel term. That changes no result. But some
 * compilers keep a struct in memory if a loop indexes it, and then take twice as long, as do the frames.
 * @param {Declaration} declaration
 */
export const codeOf = ([code]) => code
  .replace(/for\((highp int|var) k[^;]*=0;k<(?:1|LTCFIT_LOBES);[^)]*\)\{/g, (_, type) => `{const ${type === "var" ? "" : "int "}k=0;`)
  .replace(/\b((?:surface|next)\.\w+)\[k\]/g, "$1[0]")
  .replace(/\bsurface\.schlick\b(?!=)/g, "true");

/**
 * The code of these declarations and of all that they use, each once and after what it uses.
 * @param {Declaration[]} declarations
 */
export function link(declarations) {
  const ordered = new Set();
  const add = (/** @type {Declaration} */ declaration) => {
    if (ordered.has(declaration)) return;
    declaration.slice(1).forEach(add);
    ordered.add(declaration);
  };
  declarations.forEach(add);
  return Array.from(ordered, (declaration) => `${codeOf(declaration)}\n`).join("");
}

/**
 * Gives each float that this GLSL declares 32 bits. A precision statement would change the engine's code as well.
 * @param {string} code
 */
export const highp = (code) => code.replace(/\b(?:highp )?((?:float|vec[234]|mat[234]) +\w)/g, "highp $1");

/**
 * Throws unless the engine has something that the add-on relies on.
 * @param {unknown} found
 * @param {string} what
 */
export function need(found, what) {
  if (!found) throw new Error(`this version of the engine lacks ${what}`);
}

/**
 * @param {string} source
 * @param {string} word
 */
export const hasWord = (source, word) => RegExp(`\\b${word}\\b`).test(source);

/**
 * Throws unless the source has every one of these words.
 * @param {string | undefined} source
 * @param {string} where
 * @param {string} words
 */
export function needWords(source = "", where, words) {
  for (const word of words.split(" ")) need(hasWord(source, word), `${word} in ${where}`);
}

/**
 * Cuts the source round the first statement that `start` matches, as far as the brace that closes its block.
 * @param {string | undefined} source
 * @param {RegExp} start
 * @param {string} what
 */
export function blockIn(source = "", start, what) {
  const first = source.search(start);
  const open = source.indexOf("{", first);
  let end = open + 1, depth = 1;
  for (; depth > 0 && end < source.length; end++) depth += Number(source[end] === "{") - Number(source[end] === "}");
  need(first >= 0 && open >= 0 && depth === 0, what);
  return {
    before: source.slice(0, first),
    head: source.slice(first, open),
    body: source.slice(open + 1, end - 1),
    after: source.slice(end),
  };
}

/**
 * The names of the parameters of the function that starts this GLSL or WGSL.
 * @param {string} code
 */
export const parametersOf = (code) =>
  code.slice(code.indexOf("(") + 1, code.indexOf(")")).split(",").map((text) => /(\w+)\s*(?::|\[|$)/.exec(text)?.[1]);

/**
 * The definition of a function with `count` parameters, whatever their names are. `withBody` returns the source with
 * another body for it.
 * @param {string | undefined} source
 * @param {string} name
 * @param {number} count
 */
export function functionIn(source, name, count) {
  const { before, head, body, after } = blockIn(source, RegExp(`\\b${name}\\s*\\([^;{)]*\\)[^;{)]*\\{`), `the shader function ${name}`);
  const parameters = parametersOf(head);
  need(parameters.length === count, `a shader function ${name} of ${count} parameters`);
  return { head, body, parameters, withBody: (/** @type {string} */ code) => `${before}${head}{\n${code}\n}${after}` };
}

/**
 * Runs `install`, which checks all that it relies on before it changes anything, and says how that went.
 * @param {() => void} install
 * @param {() => void} [keepStockWorking] Does what the caller of a failed installation would now have to.
 * @param {string} [loss] What area lights do then.
 * @returns {import("./area-lights-install.js").Installation}
 */
export function attempt(install, keepStockWorking, loss = "keep the engine's own shading") {
  try {
    install();
    return { installed: true };
  } catch (error) {
    let reason = error.message;
    try {
      keepStockWorking?.();
    } catch (further) {
      reason += `, and its table could not be set (${further.message})`;
    }
    console.warn(`ltcfit: area lights ${loss}, because ${reason}.`);
    return { installed: false, reason };
  }
}
