// What every engine's driver shares. tests/engines/scenes.py describes the scenes: y is up, and space is right-handed.

// One square for each pixel that sees a surface, facing the camera through that point and carrying its normal and
// tangent. So no engine's tessellation, snapping or roughness filter enters the comparison. `mirror` negates z.
// The scene's `mirrored` flips the texture coordinates, and its `back` turns the squares away from the camera.
export function meshOf({ eye, forward, right, up, pixel, points, normals, tangents, mirrored, back }, mirror = false) {
  const mesh = { positions: [], normals: [], tangents: [], uvs: [], indices: [] };
  const placed = ([x, y, z]) => [x, y, mirror ? -z : z];
  const flip = mirrored ? -1 : 1;
  points.forEach((point, i) => {
    const half = (pixel / 2) * point.reduce((depth, value, k) => depth + (value - eye[k]) * forward[k], 0);
    for (const [x, y] of [[-1, -1], [1, -1], [1, 1], [-1, 1]]) {
      mesh.positions.push(...placed(point.map((value, k) => value + half * (x * right[k] + y * up[k]))));
      mesh.normals.push(...placed(normals[i].map((value) => (back ? -value : value))));
      mesh.tangents.push(...placed(tangents[i].map((value) => flip * value)), flip);
      mesh.uvs.push(flip * point[0], point[1] + point[2]);
    }
    mesh.indices.push(...(back ? [0, 2, 1, 0, 3, 2] : [0, 1, 2, 0, 2, 3]).map((corner) => 4 * i + corner));
  });
  return mesh;
}

// The RGBA bytes of a normal map of 4 x 4 texels, which tilts normals by up to 20 degrees.
export const BUMPS = Uint8Array.from({ length: 64 }, (_, i) => (i % 4 < 2 ? 128 + 32 * Math.sin(i * i) : 250));

// GLSL that opens a loop over a lattice on the rectangle center +- u +- v, which shines along cross(u, v). Its body
// sees a point light's `place` and `strength`, as seen from `position`.
export const pointLightsOver = (center, u, v, position) => `
for (int sampled = 0; sampled < 4181; sampled++) {
  vec2 lattice = (vec2(sampled, sampled * 2584 - sampled * 2584 / 4181 * 4181) + 0.5) * (2.0 / 4181.0) - 1.0;
  vec3 place = ${center} + lattice.x * ${u} + lattice.y * ${v};
  float strength = max(dot(cross(${u}, ${v}), normalize(${position} - place)), 0.0) * (4.0 / 4181.0);
`;

// The colours of the scene's pixels. JSON has no NaN, so that becomes null. Rows may be padded at their ends.
export async function coloursOf(rgba, { width, height, pixels }, topFirst = false) {
  await globalThis.noteTime?.();
  const stride = (rgba.length / 4 - width) / (height - 1);
  return pixels.map(([row, column]) => {
    const first = 4 * ((topFirst ? row : height - 1 - row) * stride + column);
    return Array.from(rgba.slice(first, first + 3));
  });
}
