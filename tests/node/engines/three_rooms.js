// Draws the rooms of tests/gpu/shadow_scenes.py with either build of three.js. tests/engines/test_shadows.py says what
// else a room may hold.

function solidsOf(THREE, room, material) {
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(40, 40).rotateX(-Math.PI / 2), material);
  const balls = room.balls.map(([x, y, z, radius]) => new THREE.Mesh(new THREE.SphereGeometry(radius, 64, 32).translate(x, y, z), material));
  const boxes = room.boxes.map(([low, high]) => {
    const box = new THREE.Mesh(new THREE.BoxGeometry(), material);
    box.scale.set(...high.map((value, k) => value - low[k]));
    box.position.set(...high.map((value, k) => (value + low[k]) / 2));
    return box;
  });
  return [floor, ...balls, ...boxes].map((solid) => Object.assign(solid, { castShadow: solid !== floor || room.floor_casts, receiveShadow: room.receives }));
}

// `classes` holds the package's further lights, and `read` returns the RGBA floats of a render target.
export async function drawRooms(THREE, classes, renderer, Target, read, { scenes, size, fov, type, layers, webgpu }) {
  Object.assign(renderer.shadowMap, { enabled: true }, type && { type: THREE[type] });
  const target = new Target(size, size, { type: THREE.FloatType });
  const camera = new THREE.PerspectiveCamera(fov, 1, 0.1, 100);
  const material = new (layers ? THREE.MeshPhysicalMaterial : THREE.MeshStandardMaterial)({ color: new THREE.Color(0.5, 0.5, 0.5), ...layers });
  const world = new THREE.Scene(), kept = new Map(), pictures = [];
  const keep = (name, make) => (kept.has(name) ? kept : kept.set(name, make())).get(name);
  for (const room of scenes) {
    camera.position.set(...room.eye);
    camera.lookAt(0, 0, 0);
    Object.assign(material, { roughness: room.roughness, metalness: room.metalness });
    world.clear().add(...keep(String([room.balls, room.boxes, room.receives]), () => solidsOf(THREE, room, material)));
    room.lights.forEach(({ shape, center, up, half_sizes: [x, y], casts, shadow, texels }, i) => {
      const Light = { rect: THREE.RectAreaLight, spot: THREE.SpotLight }[shape] ?? classes[`${shape[0].toUpperCase()}${shape.slice(1)}Light`];
      const light = Object.assign(keep(shape + i, () => new Light().clone()), { castShadow: casts, width: 2 * x, height: 2 * y });
      Object.assign(light.shadow, shadow).mapSize.set(texels, texels);
      light.position.set(...center);
      light.up.set(...up);
      light.lookAt(0, 0, 0);
      world.add(light);
    });
    await new Promise(requestAnimationFrame); // WebGPURenderer draws a map once a frame
    renderer.setRenderTarget(target);
    renderer.render(world, camera);
    const reds = Array.from(await read(target)).filter((_, i) => i % 4 === 0);
    const rows = Array.from({ length: size }, (_, row) => reds.slice(row * size, (row + 1) * size));
    pictures.push(webgpu ? rows : rows.reverse());
  }
  return pictures;
}
