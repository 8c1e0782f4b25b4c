import * as THREE from "three";
import { RectAreaLightUniformsLib } from "three/addons/lights/RectAreaLightUniformsLib.js";
import { rowsOf } from "./pixels.js";

export function draw(canvas, { width, height, eye, focus, fov, light, f0, roughnesses }) {
  RectAreaLightUniformsLib.init();
  const renderer = new THREE.WebGLRenderer({ canvas });
  const target = new THREE.WebGLRenderTarget(width, height, { type: THREE.FloatType });
  const camera = new THREE.PerspectiveCamera(fov, width / height, 0.1, 100);
  camera.position.set(...eye);
  camera.lookAt(...focus);

  const material = new THREE.MeshStandardMaterial({ color: new THREE.Color(...f0), metalness: 1 });
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(20, 20).rotateX(-Math.PI / 2), material);
  const lamp = new THREE.RectAreaLight(0xffffff, 1, light.width, light.height);
  lamp.position.set(...light.center);
  lamp.rotateY(Math.PI);
  const scene = new THREE.Scene().add(floor, lamp);

  return roughnesses.map((roughness) => {
    material.roughness = roughness;
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    const rgba = new Float32Array(width * height * 4);
    renderer.readRenderTargetPixels(target, 0, 0, width, height, rgba);
    return rowsOf(rgba, width, height);
  });
}
