// The package's further lights, under either renderer. tests/engines/test_lights.py describes their pictures.

function paint(canvas, { width, height, bytes }, scale = 1) {
  const small = new OffscreenCanvas(width, height), context = canvas.getContext("2d");
  small.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(bytes), width), 0, 0);
  if (canvas.width !== scale * width) Object.assign(canvas, { width: scale * width, height: scale * height });
  context.imageSmoothingEnabled = false;
  context.drawImage(small, 0, 0, canvas.width, canvas.height);
}

// Each makes a texture, and returns a function that puts a picture in it and returns it.
const SOURCES = {
  // It has more texels than the prefiltered copy, and an odd number of them.
  canvas(THREE) {
    const texture = Object.assign(new THREE.CanvasTexture(document.createElement("canvas")), { colorSpace: THREE.SRGBColorSpace });
    return (picture) => {
      paint(texture.image, picture, 37);
      return Object.assign(texture, { needsUpdate: true });
    };
  },
  // The texture's matrix turns it upright.
  upside_down(THREE) {
    return ({ width, height, bytes }) => {
      const texture = Object.assign(new THREE.DataTexture(Uint8Array.from(bytes), width, height), { colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
      texture.repeat.y = -1;
      texture.offset.y = 1;
      return texture;
    };
  },
  video(THREE) {
    const canvas = document.createElement("canvas"), video = Object.assign(document.createElement("video"), { muted: true });
    const texture = Object.assign(new THREE.VideoTexture(video), { colorSpace: THREE.SRGBColorSpace });
    return async (picture) => {
      paint(canvas, picture, 8);
      video.srcObject = canvas.captureStream();
      const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      await Promise.all([video.play(), shown]);
      return texture;
    };
  },
  // It is cleared to the picture's first texel.
  target(THREE, renderer, Target) {
    const target = new Target(4, 4, { type: THREE.HalfFloatType });
    return ({ bytes }) => {
      const background = new THREE.Color().setRGB(...bytes.slice(0, 3).map((byte) => byte / 255), THREE.SRGBColorSpace);
      renderer.setRenderTarget(target);
      renderer.render(Object.assign(new THREE.Scene(), { background }), new THREE.PerspectiveCamera());
      return target.texture;
    };
  },
};

// The `lampOf` of drawScenes. Lights and textures are kept from scene to scene, so they change as an app's would.
export function lamps(THREE, classes, renderer, Target, helpers) {
  const kept = new Map();
  const keep = (name, make) => (kept.has(name) ? kept : kept.set(name, make())).get(name);
  return async ({ shape, picture }, i) => {
    const Light = picture ? classes.PictureLight : { rect: THREE.RectAreaLight, disk: classes.DiskLight, sphere: classes.SphereLight, tube: classes.TubeLight }[shape];
    const lamp = keep(`${shape} ${Boolean(picture)} ${i}`, () => new Light().clone());
    if (picture) lamp.map = picture.source ? await keep(picture.source + i, () => SOURCES[picture.source](THREE, renderer, Target))(picture) : null;
    if (helpers && !lamp.children.length) lamp.add(new classes.AreaLightHelper(lamp));
    return lamp;
  };
}

// Two floors that share a material and a render target, so the engine binds as little anew as it can. All lights are in
// one place. Returns the colours of both floors after each step.
export async function lifeOfPictures(THREE, PictureLight, renderer, Target, read) {
  const target = new Target(2, 1, { type: THREE.FloatType }), camera = new THREE.OrthographicCamera(-1, 1, 0.5, -0.5, -1, 1);
  const material = new THREE.MeshStandardMaterial(), colours = [];
  const flat = (...rgb) => Object.assign(new THREE.DataTexture(Uint8Array.of(...rgb, 255), 1, 1), { needsUpdate: true });
  const lamp = (map) => new PictureLight(0xffffff, 1, 2, 2, map).translateZ(1);
  const room = (light) => new THREE.Scene().add(light, ...[-0.5, 0.5].map((x) => new THREE.Mesh(new THREE.PlaneGeometry(), material).translateX(x)));
  const show = async (scene) => {
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    colours.push(Array.from((await read(target, 2, 1)).slice(0, 8)));
  };
  const [first, second, third] = [lamp(null), lamp(flat(0, 255, 0)), lamp(flat(0, 0, 255))];
  const one = room(first);
  await show(one);
  first.map = Object.assign(new THREE.Texture(), { generateMipmaps: false, minFilter: THREE.LinearFilter }); // as a loader returns it
  await show(one);
  first.map.image = document.createElement("canvas");
  paint(first.map.image, { width: 1, height: 1, bytes: [255, 0, 0, 255] }, 2);
  first.map.needsUpdate = true;
  await show(one);
  await show(room(second).add(third, lamp(third.map), lamp(flat(255, 0, 0))));
  await show(one);
  first.dispose();
  await show(room(lamp(flat(255, 255, 0))));
  await show(one);
  return colours;
}
