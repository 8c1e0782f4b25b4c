// From WebGL's RGBA rows, bottom first, to [row][column][rgb], top first.
export function rowsOf(rgba, width, height) {
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => {
      const first = ((height - 1 - row) * width + column) * 4;
      return Array.from(rgba.slice(first, first + 3));
    }),
  );
}
