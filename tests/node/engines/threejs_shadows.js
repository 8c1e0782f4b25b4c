import { installAreaLightShadows } from "ltcfit/three/shadows";
import * as shapes from "ltcfit/three/shapes";
import * as THREE from "three";
import { drawRooms } from "./three_rooms.js";

export function draw(canvas, job) {
  installAreaLightShadows();
  const renderer = new THREE.WebGLRenderer({ canvas, ...job.settings });
  const read = (target) => {
    const rgba = new Float32Array(4 * job.size ** 2);
    renderer.readRenderTargetPixels(target, 0, 0, job.size, job.size, rgba);
    return rgba;
  };
  return drawRooms(THREE, shapes, renderer, THREE.WebGLRenderTarget, read, job);
}
