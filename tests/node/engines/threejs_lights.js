import { PictureLight } from "ltcfit/three/pictures";
import * as shapes from "ltcfit/three/shapes";
import * as THREE from "three";
import { lamps, lifeOfPictures } from "./three_lights.js";
import { drawScenes } from "./three_scene.js";

// `early` adds every kind of light to the shader at the start, so that each material compiles once.
export async function draw(canvas, { life, helpers, early, scenes }) {
  if (early) for (const Light of [shapes.DiskLight, shapes.TubeLight, PictureLight]) new Light();
  const renderer = new THREE.WebGLRenderer({ canvas });
  const read = (target, width, height) => renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, new Float32Array(width * height * 4));
  if (life) return lifeOfPictures(THREE, PictureLight, renderer, THREE.WebGLRenderTarget, read);
  const lampOf = lamps(THREE, { ...shapes, PictureLight }, renderer, THREE.WebGLRenderTarget, helpers);
  return drawScenes(THREE, renderer, THREE.WebGLRenderTarget, scenes, read, { lampOf });
}
