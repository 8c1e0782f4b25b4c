// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// What WebGLRenderer's further modules share: the lights in the shader's order, and uniforms for every material.
import { MeshStandardMaterial, ShaderLib } from "three";

/** @typedef {(lights: any[], renderer: any, scene: any) => void} Update */

/** @type {Set<Update>} */
const updates = new Set();

/**
 * The area lights that a camera sees by, in the order of the shader's rectAreaLights.
 * @param {any} scene
 * @param {any} camera
 */
function areaLightsOf(scene, camera) {
  const lights = [];
  scene.traverseVisible((/** @type {any} */ object) => object.isRectAreaLight && object.layers.test(camera.layers) && lights.push(object));
  const rank = (/** @type {any} */ light) => (light.castShadow ? 2 : 0) + (light.map ? 1 : 0);
  return lights.sort((a, b) => rank(b) - rank(a));
}

/**
 * Has `update` called before a scene's first lit object is drawn, and again after any render inside that one, such as a
 * mirror's. It may render too.
 * @param {Update} update
 */
export function beforeLighting(update) {
  if (!updates.size) {
    const { prototype } = MeshStandardMaterial, { onBeforeRender } = prototype;
    let last = { render: null, frame: 0 }, busy = false;
    prototype.onBeforeRender = function (renderer, scene, camera, ...rest) {
      const { render } = renderer.info;
      if (renderer.isWebGLRenderer && !busy && (render !== last.render || render.frame !== last.frame)) {
        const lights = areaLightsOf(scene, camera);
        busy = true;
        try {
          updates.forEach((each) => each(lights, renderer, scene));
        } finally {
          busy = false;
        }
        last = { render, frame: render.frame };
      }
      onBeforeRender.call(this, renderer, scene, camera, ...rest);
    };
  }
  updates.add(update);
}

/**
 * Gives every lit material a uniform. The engine copies arrays, vectors and textures for each material, but shares a
 * plain object. So declare a struct, or for textures an array of samplers, whose value is `{ length: 1, 0: texture }`.
 * @param {string} name
 * @param {object} value
 */
export function shareUniform(name, value) {
  for (const { uniforms } of [ShaderLib.standard, ShaderLib.physical]) uniforms[name] = { value };
}
