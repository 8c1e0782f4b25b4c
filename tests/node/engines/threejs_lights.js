import { PictureLight } from "ltcfit/three/pictures";
import * as shapes from "ltcfit/three/shapes";
import * as THREE from "three";
import { lamps } from "./three_lights.js";
import { drawScenes } from "./three_scene.js";

export async function draw(canvas, { helpers, scenes }) {
  const renderer = new THREE.WebGLRenderer({ canvas });
  const read = (target, width, height) => renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, new Float32Array(width * height * 4));
  const lampOf = lamps(THREE, { ...shapes, PictureLight }, renderer, THREE.WebGLRenderTarget, helpers);
  return drawScenes(THREE, renderer, THREE.WebGLRenderTarget, scenes, read, { lampOf });
}
