import { BUMPS, coloursOf, meshOf } from "./scene.js";

function geometryOf(THREE, scene) {
  const { positions, normals, tangents, uvs, indices } = meshOf(scene);
  const attribute = (values, size) => new THREE.Float32BufferAttribute(values, size);
  const geometry = new THREE.BufferGeometry()
    .setIndex(indices)
    .setAttribute("position", attribute(positions, 3))
    .setAttribute("normal", attribute(normals, 3))
    .setAttribute("uv", attribute(uvs, 2));
  return scene.tangents ? geometry.setAttribute("tangent", attribute(tangents, 4)) : geometry;
}

function placed(THREE, lamp, { center, u, v, color, intensity }) {
  const [x, y] = [new THREE.Vector3(...u).normalize().negate(), new THREE.Vector3(...v).normalize()]; // it shines along -z
  lamp.position.set(...center);
  lamp.color.setRGB(...color);
  lamp.setRotationFromMatrix(new THREE.Matrix4().makeBasis(x, y, x.clone().cross(y)));
  return Object.assign(lamp, { intensity, width: 2 * Math.hypot(...u), height: 2 * Math.hypot(...v) });
}

function valueOf(THREE, name, value) {
  if (name !== "normalMap") return Array.isArray(value) ? new THREE.Color(...value) : value;
  return Object.assign(new THREE.DataTexture(BUMPS, 4, 4), { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, needsUpdate: true });
}

// Draws with either build of three.js. `read` returns the RGBA floats of a render target. `prepare` is given each new
// material, and `drawn` is called after each picture. `lampOf` may give the object for a light and its index.
export async function drawScenes(THREE, renderer, Target, scenes, read, { topFirst, prepare, drawn, lampOf }) {
  // The same lights and materials serve every scene, so that each shader is compiled once.
  const kept = new Map();
  const mesh = new THREE.Mesh();
  const world = new THREE.Scene();
  const pictures = [];
  for (const scene of scenes) {
    const target = new Target(scene.width, scene.height, { type: THREE.FloatType });
    const camera = new THREE.PerspectiveCamera(scene.fov, scene.width / scene.height, 0.1, 100);
    camera.position.set(...scene.eye);
    camera.lookAt(...scene.focus);
    mesh.geometry = geometryOf(THREE, scene);

    world.clear().add(mesh);
    for (const [i, light] of scene.lights.entries()) {
      const name = light.shape + i;
      if (!kept.has(name)) kept.set(name, light.shape === "point" ? new THREE.PointLight() : new THREE.RectAreaLight());
      world.add(placed(THREE, await lampOf?.(light, i) ?? kept.get(name), light));
    }

    for (const settings of scene.materials) {
      const kind = Object.keys(settings).join() + (scene.back ? " back" : "");
      const Material = /^color,metalness,roughness(,normalMap)?( back)?$/.test(kind) ? THREE.MeshStandardMaterial : THREE.MeshPhysicalMaterial;
      if (!kept.has(kind)) {
        kept.set(kind, new Material({ side: scene.back ? THREE.DoubleSide : THREE.FrontSide }));
        prepare?.(kept.get(kind));
      }
      mesh.material = kept.get(kind);
      for (const [name, value] of Object.entries(settings)) mesh.material[name] = valueOf(THREE, name, value);
      renderer.setRenderTarget(target);
      renderer.render(world, camera);
      pictures.push(await coloursOf(await read(target, scene.width, scene.height), scene, topFirst));
      drawn?.();
    }
  }
  return pictures;
}
