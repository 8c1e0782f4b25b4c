import { installAreaLights } from "ltcfit/playcanvas";
import * as pc from "playcanvas";
import { coloursOf, meshOf } from "./scene.js";

const SHAPES = { rect: pc.LIGHTSHAPE_RECT, disk: pc.LIGHTSHAPE_DISK, sphere: pc.LIGHTSHAPE_SPHERE };
const DIFFUSE_GAIN = 16; // by which the engine multiplies an area light's diffuse term

const colour = (linear) => new pc.Color(...linear).gamma(); // the engine takes colours in sRGB

function add(parent, position, component, settings) {
  const entity = new pc.Entity();
  entity.addComponent(component, settings);
  entity.setPosition(...position);
  parent.addChild(entity);
  return entity;
}

function addLight(parent, { shape, center, u, v, color }) {
  const lamp = add(parent, center, "light", { type: "omni", shape: SHAPES[shape], range: 1000, color: colour(color) });
  const [x, z] = [new pc.Vec3(u).normalize(), new pc.Vec3(v).normalize()];
  const axes = [x, new pc.Vec3().cross(z, x), z].flatMap((axis) => [axis.x, axis.y, axis.z, 0]);
  lamp.setRotation(new pc.Quat().setFromMat4(new pc.Mat4().set([...axes, 0, 0, 0, 1])));
  lamp.setLocalScale(2 * Math.hypot(...u), 1, 2 * Math.hypot(...v));
}

// `sharp` says that the table is read at (1 - gloss)^2, as the stock engine does, and not at 1 - gloss.
function materialOf({ color, metalness, roughness, clearcoat = 0, clearcoatRoughness = 0 }, sharp) {
  const glossOf = (value) => 1 - (sharp ? Math.sqrt(value) : value);
  const material = Object.assign(new pc.StandardMaterial(), {
    diffuse: colour(color.map((value) => (value * (1 - metalness)) / DIFFUSE_GAIN)),
    specular: colour(color.map((value) => 0.04 + metalness * (value - 0.04))),
    gloss: glossOf(roughness),
    clearCoat: clearcoat,
    clearCoatGloss: glossOf(clearcoatRoughness),
  });
  material.update();
  return material;
}

export async function draw(canvas, { addon, late, webgpu, clustered = true, options, scenes }) {
  const device = await pc.createGraphicsDevice(canvas, { deviceTypes: [webgpu ? "webgpu" : "webgl2"] });
  if (webgpu && !device.isWebGPU) throw new Error("PlayCanvas fell back to WebGL");
  const app = new pc.Application(canvas, { graphicsDevice: device });
  app.scene.clusteredLightingEnabled = clustered;
  if (addon) installAreaLights(app, options);
  else app.scene.lighting.areaLightsEnabled = true;
  const luts = await (await fetch("area-light-luts.json")).json();
  app.setAreaLightLuts(luts.LTC_MAT_1, luts.LTC_MAT_2); // a user may well leave this call in

  await globalThis.noteTime?.();
  const pictures = [];
  for (const scene of scenes) {
    const { width, height, fov } = scene;
    const world = new pc.Entity();
    app.root.addChild(world);
    const pixels = new pc.Texture(device, { width, height, format: pc.PIXELFORMAT_RGBA32F, mipmaps: false });
    const renderTarget = new pc.RenderTarget({ colorBuffer: pixels });
    const linear = { gammaCorrection: pc.GAMMA_NONE, toneMapping: pc.TONEMAP_LINEAR };
    add(world, scene.eye, "camera", { fov, renderTarget, ...linear }).lookAt(...scene.focus);
    const { positions, normals, indices } = meshOf(scene);
    const mesh = pc.Mesh.fromGeometry(device, Object.assign(new pc.Geometry(), { positions, normals, indices }));
    const surface = new pc.MeshInstance(mesh, new pc.StandardMaterial());
    add(world, [0, 0, 0], "render", { meshInstances: [surface] });
    for (const light of scene.lights) addLight(world, light);

    for (const settings of scene.materials) {
      if (!late || !pictures.length) surface.material = materialOf(settings, !addon || options?.stockRoughness);
      app.render();
      const reading = { renderTarget, immediate: true, data: new Float32Array(width * height * 4) };
      pictures.push(await coloursOf(await pixels.read(0, 0, width, height, reading), scene, webgpu));
      if (late) installAreaLights(app, options);
    }
    world.destroy();
  }
  return pictures;
}
