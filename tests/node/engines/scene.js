// What every engine's driver shares. tests/engines/scenes.py describes the scenes: y is up, and space is right-handed.

// One square for each pixel that sees a surface, facing the camera through that point and carrying its normal and
// tangent. So no engine's tessellation, snapping or roughness filter enters the comparison. `mirror` negates z.
// Without tangents, the squares lie on the surface, and the engine derives them from texture coordinates, which are skewed.
// The scene's `mirrored` flips the texture coordinates, and its `back` turns the squares away from the camera.
export function meshOf({ eye, forward, right, up, pixel, points, normals, tangents, mirrored, back }, mirror = false) {
  const mesh = { positions: [], normals: [], tangents: [], uvs: [], indices: [] };
  const placed = ([x, y, z]) => [x, y, mirror ? -z : z];
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const flip = mirrored ? -1 : 1;
  points.forEach((point, i) => {
    const half = (pixel / 2) * point.reduce((depth, value, k) => depth + (value - eye[k]) * forward[k], 0);
    for (const [x, y] of [[-1, -1], [1, -1], [1, 1], [-1, 1]]) {
      const ray = point.map((value, k) => value + half * (x * right[k] + y * up[k]) - eye[k]);
      const reach = tangents ? 1 : dot(point.map((value, k) => value - eye[k]), normals[i]) / dot(ray, normals[i]);
      const corner = ray.map((value, k) => eye[k] + reach * value);
      mesh.positions.push(...placed(corner));
      mesh.normals.push(...placed(normals[i].map((value) => (back ? -value : value))));
      if (tangents) mesh.tangents.push(...placed(tangents[i].map((value) => flip * value)), flip);
      const [a, b, c] = tangents ? point : corner;
      mesh.uvs.push(flip * (a + 0.2 * c), b + 0.7 * c);
    }
    mesh.indices.push(...(back ? [0, 2, 1, 0, 3, 2] : [0, 1, 2, 0, 2, 3]).map((corner) => 4 * i + corner));
  });
  return mesh;
}

// The RGBA bytes of a normal map of 4 x 4 texels, which tilts normals by up to 20 degrees.
export const BUMPS = Uint8Array.from({ length: 64 }, (_, i) => (i % 4 < 2 ? 128 + 32 * Math.sin(i * i) : 250));

// GLSL that opens a loop over a lattice on the rectangle center +- u +- v, which shines along cross(u, v). Its body
// sees a point light's `place` and `strength`, as seen from `position`. The lattice is even in two angles.
export const pointLightsOver = (center, u, v, position) => `
vec3 lampOffset = ${position} - ${center};
vec2 lampSize = vec2(length(${u}), length(${v}));
vec2 lampFoot = clamp(vec2(dot(lampOffset, ${u}), dot(lampOffset, ${v})) / lampSize / lampSize, -1.0, 1.0);
vec2 lampAway = length(lampOffset - lampFoot.x * ${u} - lampFoot.y * ${v}) / lampSize;
vec2 lampFirst = atan((-1.0 - lampFoot) / lampAway);
vec2 lampSweep = atan((1.0 - lampFoot) / lampAway) - lampFirst;
for (int sampled = 0; sampled < 2584; sampled++) {
  vec2 slopes = tan(lampFirst + lampSweep * (vec2(sampled, sampled * 1597 - sampled * 1597 / 2584 * 2584) + 0.5) / 2584.0);
  vec2 lattice = lampFoot + lampAway * slopes;
  vec2 cell = lampSweep * lampAway * (1.0 + slopes * slopes);
  vec3 place = ${center} + lattice.x * ${u} + lattice.y * ${v};
  float strength = max(dot(cross(${u}, ${v}), normalize(${position} - place)), 0.0) * cell.x * cell.y / 2584.0;
`;

// The colours of the scene's pixels. JSON has no NaN, so that becomes null. Rows may be padded at their ends.
export async function coloursOf(rgba, { width, height, pixels }, topFirst = false) {
  await globalThis.noteTime?.();
  globalThis.recorded?.push(globalThis.lastDraw);
  const stride = (rgba.length / 4 - width) / (height - 1);
  return pixels.map(([row, column]) => {
    const first = 4 * ((topFirst ? row : height - 1 - row) * stride + column);
    return Array.from(rgba.slice(first, first + 3));
  });
}
