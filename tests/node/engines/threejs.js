import { installAreaLights } from "ltcfit/three";
import * as THREE from "three";
import { RectAreaLightUniformsLib } from "three/addons/lights/RectAreaLightUniformsLib.js";
import { pointLightsOver } from "./scene.js";
import { drawScenes } from "./three_scene.js";

// Shades each area light by the engine's function for a point light, summed over it.
function sumPointLights() {
  const { ShaderChunk } = THREE;
  ShaderChunk.lights_fragment_begin = ShaderChunk.lights_fragment_begin.replace(/#if \(.*NUM_POINT_LIGHTS > 0 \|\|.*/, "#if 1");
  ShaderChunk.lights_physical_pars_fragment += `
    void summed(RectAreaLight light, vec3 position, vec3 normal, vec3 view, vec3 coat, PhysicalMaterial material, inout ReflectedLight reflected) {
      ${pointLightsOver("light.position", "(-light.halfWidth)", "light.halfHeight", "position")}
        vec3 to = place - position;
        RE_Direct(IncidentLight(light.color * strength / dot(to, to), normalize(to), true), position, normal, view, coat, material, reflected);
      }
    }
    #undef RE_Direct_RectArea
    #define RE_Direct_RectArea summed\n`;
}

// `edits` are [old, new] pairs for onBeforeCompile, and `chunkEdits` are [chunk, old, new], as of another version.
export async function draw(canvas, { addon, late, summed, precision, edits = [], chunkEdits = [], scenes }) {
  for (const [name, from, to] of chunkEdits) THREE.ShaderChunk[name] = THREE.ShaderChunk[name].replaceAll(from, to);
  if (addon) installAreaLights();
  if (summed) sumPointLights();
  if (!chunkEdits.length) RectAreaLightUniformsLib.init(); // a user may well leave this call in
  const renderer = new THREE.WebGLRenderer({ canvas, precision });
  const read = (target, width, height) => {
    const rgba = new Float32Array(width * height * 4);
    renderer.readRenderTargetPixels(target, 0, 0, width, height, rgba);
    return rgba;
  };
  const prepare = (material) => {
    material.onBeforeCompile = (shader) => edits.forEach((edit) => (shader.fragmentShader = shader.fragmentShader.replace(...edit)));
  };
  await globalThis.noteTime?.();
  return drawScenes(THREE, renderer, THREE.WebGLRenderTarget, scenes, read, { prepare, drawn: late && installAreaLights });
}
