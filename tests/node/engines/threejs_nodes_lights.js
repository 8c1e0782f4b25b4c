import { PictureLight } from "ltcfit/three/webgpu/pictures";
import * as shapes from "ltcfit/three/webgpu/shapes";
import * as THREE from "three/webgpu";
import { lamps, lifeOfPictures } from "./three_lights.js";
import { drawScenes } from "./three_scene.js";

export async function draw(canvas, { life, helpers, webgpu, scenes }) {
  const renderer = await new THREE.WebGPURenderer({ canvas, forceWebGL: !webgpu }).init();
  if (webgpu && !renderer.backend.isWebGPUBackend) throw new Error("three.js fell back to WebGL");
  const read = (target, width, height) => renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
  if (life) return lifeOfPictures(THREE, PictureLight, renderer, THREE.RenderTarget, read);
  const lampOf = lamps(THREE, { ...shapes, PictureLight }, renderer, THREE.RenderTarget, helpers);
  return drawScenes(THREE, renderer, THREE.RenderTarget, scenes, read, { topFirst: webgpu, lampOf });
}
