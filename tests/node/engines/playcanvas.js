import * as pc from "playcanvas";
import { rowsOf } from "./pixels.js";

function add(app, position, component, settings) {
  const entity = new pc.Entity();
  entity.addComponent(component, settings);
  entity.setPosition(...position);
  app.root.addChild(entity);
  return entity;
}

export async function draw(canvas, { width, height, eye, focus, fov, light, f0, roughnesses }) {
  const app = new pc.Application(canvas);
  const luts = await (await fetch("area-light-luts.json")).json();
  app.setAreaLightLuts(luts.LTC_MAT_1, luts.LTC_MAT_2);
  app.scene.lighting.areaLightsEnabled = true;

  const pixels = new pc.Texture(app.graphicsDevice, { width, height, format: pc.PIXELFORMAT_RGBA32F, mipmaps: false });
  const renderTarget = new pc.RenderTarget({ colorBuffer: pixels });
  const linear = { gammaCorrection: pc.GAMMA_NONE, toneMapping: pc.TONEMAP_LINEAR };
  add(app, eye, "camera", { fov, renderTarget, ...linear }).lookAt(...focus);

  const diffuse = new pc.Color(...f0).gamma(); // the engine takes colours in sRGB
  const material = Object.assign(new pc.StandardMaterial(), { diffuse, useMetalness: true, metalness: 1 });
  add(app, [0, 0, 0], "render", { type: "plane", material }).setLocalScale(20, 1, 20);
  const lamp = add(app, light.center, "light", { type: "omni", shape: pc.LIGHTSHAPE_RECT, range: 1000 });
  lamp.setEulerAngles(-90, 0, 0);
  lamp.setLocalScale(light.width, 1, light.height);

  const images = [];
  for (const roughness of roughnesses) {
    material.gloss = 1 - Math.sqrt(roughness); // it reads the table at (1 - gloss)^2
    material.update();
    app.render();
    images.push(rowsOf(await pixels.read(0, 0, width, height, { renderTarget, immediate: true }), width, height));
  }
  return images;
}
