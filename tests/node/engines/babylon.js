import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import { RectAreaLight } from "@babylonjs/core/Lights/rectAreaLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Tools } from "@babylonjs/core/Misc/tools.js";
import { Scene } from "@babylonjs/core/scene.js";
import { installAreaLights } from "ltcfit/babylon";
import { BUMPS, coloursOf, meshOf, pointLightsOver } from "./scene.js";

// Babylon.js is left-handed.
const vector = ([x, y, z]) => new Vector3(x, y, -z);

// Version 8.0 has no such file.
const [{ OpenPBRMaterial } = {}] = Object.values(import.meta.glob("/node_modules/@babylonjs/core/Materials/PBR/openpbrMaterial.js", { eager: true }));

const MATERIALS = {
  pbr(world, { color, metalness, roughness, clearcoat, clearcoatRoughness, sheen, sheenColor, sheenRoughness, anisotropy, normalMap }) {
    const material = new PBRMaterial("pbr", world);
    material.maxSimultaneousLights = Math.max(world.lights.length, 4);
    if (clearcoat) Object.assign(material.clearCoat, { isEnabled: true, intensity: clearcoat, roughness: clearcoatRoughness });
    if (sheen) Object.assign(material.sheen, { isEnabled: true, color: new Color3(...sheenColor), roughness: sheenRoughness });
    if (anisotropy) Object.assign(material.anisotropy, { isEnabled: true, intensity: anisotropy });
    if (normalMap) {
      material.bumpTexture = RawTexture.CreateRGBATexture(BUMPS, 4, 4, world, false);
      material.bumpTexture.wrapU = material.bumpTexture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    }
    material.brdf.useEnergyConservation = false; // multiple scattering, which it applies after all lights
    return Object.assign(material, { albedoColor: new Color3(...color), metallic: metalness, roughness });
  },
  openpbr: (world, { color, metalness, roughness, clearcoat = 0, clearcoatRoughness = 0 }) =>
    Object.assign(new OpenPBRMaterial("openpbr", world), {
      coatWeight: clearcoat,
      coatRoughness: clearcoatRoughness,
      baseColor: new Color3(...color),
      baseMetalness: metalness,
      specularRoughness: roughness,
    }),
  standard: (world, { color }) => Object.assign(new StandardMaterial("standard", world), { diffuseColor: new Color3(...color) }),
};

function addLight(world, { center, u, v, color, picture }) {
  const lamp = new RectAreaLight("lamp", Vector3.Zero(), 2 * Math.hypot(...u), 2 * Math.hypot(...v), world);
  lamp.diffuse = lamp.specular = new Color3(...color);
  const [x, y] = [vector(u).normalize(), vector(v).normalize()];
  lamp.parent = Object.assign(new TransformNode("holder", world), {
    position: vector(center),
    rotationQuaternion: Quaternion.RotationQuaternionFromAxis(x, y, x.cross(y)),
  });
  if (picture) lamp.emissionTexture = RawTexture.CreateRGBATexture(Uint8Array.from(picture), 2, 2, world, false);
}

// Shades each area light by the engine's code for a point light, summed over it.
function sumPointLights() {
  const includes = ShaderStore.IncludesShadersStore;
  const point = includes.lightFragment
    .replaceAll("AREALIGHT{X}", "NEVER")
    .replaceAll("POINTLIGHT{X}", "AREALIGHT{X}")
    .replaceAll("light{X}.vLightData", "vec4(place, 0.0)")
    .replaceAll("light{X}.vLightFalloff", "vec4(0.0)")
    .replaceAll("light{X}.vLightDiffuse", "strength * $&");
  const loop = pointLightsOver("light{X}.vLightData.xyz", "(-light{X}.vLightWidth.xyz)", "light{X}.vLightHeight.xyz", "vPositionW");
  includes.lightFragment = `#ifdef LIGHT{X}\n{${loop}${point}\n}}\n#endif\n`;
}

export async function draw(canvas, { addon, summed, precision, webgpu, webgl1, scenes }) {
  if (summed) sumPointLights();
  Tools.AssetBaseUrl = "/assets";
  if (addon) installAreaLights();
  const engine = webgpu ? new WebGPUEngine(canvas) : new Engine(canvas, false, { disableWebGL2Support: webgl1, useHighPrecisionFloats: precision !== "mediump" });
  if (webgpu) await engine.initAsync();
  await globalThis.noteTime?.();
  const pictures = [];
  for (const scene of scenes) {
    const { width, height } = scene;
    engine.setSize(width, height);
    const world = new Scene(engine);
    world.imageProcessingConfiguration.applyByPostProcess = true; // leaves the pixels linear
    const camera = new FreeCamera("camera", vector(scene.eye), world);
    camera.setTarget(vector(scene.focus));
    Object.assign(camera, { fov: Tools.ToRadians(scene.fov), minZ: 0.1, maxZ: 100 });
    camera.outputRenderTarget = new RenderTargetTexture("pixels", { width, height }, world, {
      type: Constants.TEXTURETYPE_FLOAT,
      samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
    });
    const mesh = new Mesh("surface", world);
    Object.assign(new VertexData(), meshOf(scene, true), scene.tangents ? {} : { tangents: null }).applyToMesh(mesh);
    for (const light of scene.lights) addLight(world, light);

    for (const settings of scene.materials) {
      mesh.material = MATERIALS[settings.kind ?? "pbr"](world, settings);
      if (scene.back) Object.assign(mesh.material, { backFaceCulling: false, twoSidedLighting: true });
      await world.whenReadyAsync();
      engine.beginFrame();
      world.render();
      engine.endFrame();
      pictures.push(await coloursOf(await camera.outputRenderTarget.readPixels(), scene));
    }
  }
  return pictures;
}
