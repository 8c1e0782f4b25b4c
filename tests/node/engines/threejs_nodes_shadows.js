import { installAreaLightShadows } from "ltcfit/three/webgpu/shadows";
import * as shapes from "ltcfit/three/webgpu/shapes";
import * as THREE from "three/webgpu";
import { drawRooms } from "./three_rooms.js";

export async function draw(canvas, job) {
  installAreaLightShadows();
  const renderer = await new THREE.WebGPURenderer({ canvas, forceWebGL: !job.webgpu, ...job.settings }).init();
  if (job.webgpu && !renderer.backend.isWebGPUBackend) throw new Error("three.js fell back to WebGL");
  const read = (target) => renderer.readRenderTargetPixelsAsync(target, 0, 0, job.size, job.size);
  return drawRooms(THREE, shapes, renderer, THREE.RenderTarget, read, job);
}
