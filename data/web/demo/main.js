// One room under ltcfit's lights, and under the nearest that stock three.js has.
import { PictureLight } from "ltcfit/three/pictures";
import { installAreaLightShadows } from "ltcfit/three/shadows";
import { AreaLightHelper, DiskLight, SphereLight, TubeLight } from "ltcfit/three/shapes";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { paintFilm } from "./film.js";
import { buildRoom } from "./room.js";

const stage = document.querySelector("main"), form = document.querySelector("form");
const { reason } = installAreaLightShadows();

const film = Object.assign(document.createElement("canvas"), { width: 912, height: 480 });

const screen = new PictureLight(0xffffff, 1, 3.8, 2, Object.assign(new THREE.CanvasTexture(film), { colorSpace: THREE.SRGBColorSpace }));
screen.position.set(0, 1.4, -2.91);
screen.lookAt(0, 1.4, 0);

const disk = new DiskLight(0xffd9b0);
disk.position.set(-2.5, 2.0, 0.85);
disk.lookAt(0.1, 0, 1.5);

const sphere = new SphereLight(0xff9f4d, 11, 0.24);
sphere.position.set(2.9, 0.35, 0.2);
sphere.lookAt(0, 0.35, 0);

const tubes = [-2.75, 2.75].map((x) => {
  const tube = new TubeLight(0x2f9bff, 18, 2.2, 0.03);
  tube.position.set(x, 1.35, -2.72);
  tube.lookAt(x / 2, 1.35, 0); // where it casts shadows
  return tube.rotateZ(Math.PI / 2);
});

const lights = [screen, disk, sphere, ...tubes];
for (const light of reason ? [] : lights) {
  light.castShadow = true;
  Object.assign(light.shadow, { autoUpdate: false, needsUpdate: true }); // nothing moves
}

/**
 * @param {typeof THREE} engine
 * @param {THREE.Object3D[]} lamps
 * @param {() => void} follow Runs before each frame.
 */
function viewOf(engine, lamps, follow) {
  const renderer = new engine.WebGLRenderer({ antialias: true });
  renderer.toneMapping = engine.ACESFilmicToneMapping;
  renderer.shadowMap.enabled = true;
  const { scene, floor } = buildRoom(engine);
  scene.add(...lamps, ...lights.map((light) => new AreaLightHelper(light)));
  return { renderer, scene, floor, follow };
}

/** Stock has only plain rectangles, with no shadows. Each has its light's place, mean colour and apparent area. */
async function stockView() {
  const [STOCK, { RectAreaLightUniformsLib }] = await Promise.all([
    import("/stock/build/three.module.js"), import("/stock/examples/jsm/lights/RectAreaLightUniformsLib.js")]);
  RectAreaLightUniformsLib.init();
  const lamps = lights.map((light) => (light === sphere ? new STOCK.PointLight() : new STOCK.RectAreaLight()));
  const pen = new OffscreenCanvas(32, 16).getContext("2d", { willReadFrequently: true }), texel = new THREE.Color();
  return viewOf(STOCK, lamps, () => {
    lights.forEach((light, i) => {
      const share = { disk: Math.PI / 4, sphere: light.area / 4 }[light.shape] ?? 1;
      Object.assign(lamps[i], { width: light.width, height: light.height, intensity: light.intensity * share });
      for (const name of ["color", "position", "quaternion"]) lamps[i][name].copy(light[name]);
    });
    pen.drawImage(film, 0, 0, 32, 16);
    const { data } = pen.getImageData(0, 0, 32, 16), mean = lamps[0].color.setScalar(0);
    for (let i = 0; i < data.length; i += 4) mean.add(texel.setRGB(data[i] / 255, data[i + 1] / 255, data[i + 2] / 255, THREE.SRGBColorSpace));
    mean.multiplyScalar(4 / data.length);
  });
}

const NOTES = {
  ours: reason ? `ltcfit is not installed, because ${reason}.` : "Drag to look round.",
  stock: "Stock has rectangles of one colour and no shadows. The sphere is a point light.",
};
const views = { ours: viewOf(THREE, lights, () => {}) };

const camera = new THREE.PerspectiveCamera(33, 1, 0.1, 50);
camera.position.set(0.35, 1.55, 6.7);
const controls = Object.assign(new OrbitControls(camera, stage), {
  enablePan: false, minDistance: 3, maxDistance: 7, maxPolarAngle: 1.6, minAzimuthAngle: -0.6, maxAzimuthAngle: 0.6,
});
controls.target.set(0.02, 0.78, 0);
controls.update();

// A frame is drawn only while something changes.
let changed = true, filmTime = 0, lastTime = 0;
for (const [target, event] of [[controls, "change"], [form, "input"], [window, "resize"]]) target.addEventListener(event, () => (changed = true));

/** @param {number} time In milliseconds. */
async function frame(time) {
  const { shading, roughness, radius, brightness, speed, note } = form.elements;
  filmTime += (speed.valueAsNumber * Math.min(time - lastTime, 100)) / 1000;
  lastTime = time;
  if (changed || speed.valueAsNumber) {
    changed = false;
    const chosen = shading.value, { renderer, scene, floor, follow } = (views[chosen] ??= await stockView());
    paintFilm(film, filmTime);
    screen.map.needsUpdate = true;
    screen.intensity = brightness.valueAsNumber;
    floor.roughness = roughness.valueAsNumber;
    disk.radius = radius.valueAsNumber;
    disk.power = 85;
    follow();

    if (stage.firstChild !== renderer.domElement) stage.replaceChildren(renderer.domElement);
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * Math.min(devicePixelRatio, 2)));
    if (renderer.domElement.width !== width || renderer.domElement.height !== height) renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    renderer.render(scene, camera);
    note.value = NOTES[chosen];
  }
  requestAnimationFrame(frame);
}

if (matchMedia("(prefers-reduced-motion)").matches) form.elements.speed.value = 0;
requestAnimationFrame(frame);
