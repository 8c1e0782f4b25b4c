import { installAreaLights } from "ltcfit/three/webgpu";
import { RectAreaLightTexturesLib } from "three/addons/lights/RectAreaLightTexturesLib.js";
import * as THREE from "three/webgpu";
import { drawScenes } from "./three_scene.js";

export async function draw(canvas, { addon, late, webgpu, scenes }) {
  if (addon) installAreaLights();
  if (!addon || webgpu) THREE.RectAreaLightNode.setLTC(RectAreaLightTexturesLib.init()); // a user may leave this in
  const renderer = await new THREE.WebGPURenderer({ canvas, forceWebGL: !webgpu }).init();
  if (webgpu && !renderer.backend.isWebGPUBackend) throw new Error("three.js fell back to WebGL");
  await globalThis.noteTime?.();
  const read = (target, width, height) => renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
  return drawScenes(THREE, renderer, THREE.RenderTarget, scenes, read, { topFirst: webgpu, drawn: late && installAreaLights });
}
