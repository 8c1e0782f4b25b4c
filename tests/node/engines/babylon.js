import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RectAreaLight } from "@babylonjs/core/Lights/rectAreaLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Tools } from "@babylonjs/core/Misc/tools.js";
import { Scene } from "@babylonjs/core/scene.js";
import { rowsOf } from "./pixels.js";

// Babylon.js is left-handed.
const vector = ([x, y, z]) => new Vector3(x, y, -z);

export async function draw(canvas, { width, height, eye, focus, fov, light, f0, roughnesses }) {
  Tools.AssetBaseUrl = "/assets";
  Object.assign(canvas, { width, height });
  const scene = new Scene(new Engine(canvas));
  scene.imageProcessingConfiguration.applyByPostProcess = true; // leaves the pixels linear
  const camera = new FreeCamera("camera", vector(eye), scene);
  camera.setTarget(vector(focus));
  Object.assign(camera, { fov: Tools.ToRadians(fov), minZ: 0.1, maxZ: 100 });
  camera.outputRenderTarget = new RenderTargetTexture("pixels", { width, height }, scene, {
    type: Constants.TEXTURETYPE_FLOAT,
  });

  const floor = CreateGround("floor", { width: 20, height: 20 }, scene);
  floor.material = Object.assign(new PBRMaterial("metal", scene), { albedoColor: new Color3(...f0), metallic: 1 });
  floor.material.brdf.useEnergyConservation = false; // multiple scattering, which is no part of the table
  new RectAreaLight("lamp", vector(light.center), light.width, light.height, scene);

  const images = [];
  for (const roughness of roughnesses) {
    floor.material.roughness = roughness;
    await scene.whenReadyAsync();
    scene.render();
    images.push(rowsOf(await camera.outputRenderTarget.readPixels(), width, height));
  }
  return images;
}
