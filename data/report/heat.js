// Heat maps that can be read by pointer, touch and keyboard.
/* global element, styled, percent, niceCeiling, plot, picture, drawing, colourBar, figure, row, centreOf, shareAlong */

/** @typedef {{ name: string, unit: string, from: number, to: number, count: number }} Axis */
/** @typedef {{ x: Axis, y: Axis, values: (number | null)[], threshold?: number, covered?: number }} Grid */

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const LARGEST_SCALE = 2; // the error of a lobe that misses the BRDF altogether

/** @param {Grid} grid @param {number} cell */
function placeOf({ x, y }, cell) {
  const along = (axis, index) => `${axis.name} ${centreOf(axis, index).toFixed(axis.unit ? 0 : 2)}${axis.unit}`;
  return `${along(x, cell % x.count)}, ${along(y, Math.floor(cell / x.count))}`;
}

/** A line round the cells that are above the threshold. @param {Grid} grid */
function outline({ x, y, values, threshold }) {
  const above = (i, j) => i >= 0 && i < x.count && values[j * x.count + i] > threshold;
  let edges = "";
  for (let j = 0; j <= y.count; j++)
    for (let i = 0; i <= x.count; i++) {
      if (above(i, j) !== above(i - 1, j)) edges += `M${i} ${y.count - j}v-1`;
      if (above(i, j) !== above(i, j - 1)) edges += `M${i} ${y.count - j}h1`;
    }
  return drawing("outline", x.count, y.count, [{ path: edges, colour: "mark" }]);
}

/**
 * The mark starts on the worst cell that the verdict covers, and goes back there on Home. It moves on all the maps that
 * share `marks`. @param {Grid} grid
 */
function heatMap(grid, title, top, ramp, marks) {
  const { x, y, values, covered = x.from } = grid;
  const counts = (cell) => centreOf(x, cell % x.count) >= covered;
  const counted = values.map((value, cell) => (counts(cell) ? value : -1));
  const worst = counted.indexOf(Math.max(...counted));
  const mark = styled(element("span.mark"), { width: `${100 / x.count}%`, height: `${100 / y.count}%` });
  const readout = element("output.note.readout");
  const reading = (cell) => `${percent(values[cell])} at ${placeOf(grid, cell)}${counts(cell) ? "" : ", outside the verdict"}`;
  let column, line;
  const place = (i, j) => {
    column = Math.min(Math.max(i, 0), x.count - 1);
    line = Math.min(Math.max(j, 0), y.count - 1);
    styled(mark, { left: `${(100 * column) / x.count}%`, bottom: `${(100 * line) / y.count}%` });
    readout.value = `Marked: ${reading(line * x.count + column)}`;
  };
  marks.push(place);
  const select = (i, j) => marks.forEach((move) => move(i, j));
  const selectWorst = (move = select) => move(worst % x.count, Math.floor(worst / x.count));
  selectWorst(place);

  const canvas = picture(values.map((value) => value && Math.sqrt(Math.min(value / top, 1))), x.count, ramp);
  const map = Object.assign(plot(canvas, x, y), { tabIndex: 0, role: "application", ariaLabel: `${title}, as a map. Arrow keys move the mark.` });
  map.classList.add("cells");
  map.append(grid.threshold ? outline(grid) : styled(element("span.hatch"), { width: shareAlong(x, covered) }), mark);
  for (const type of ["pointerdown", "pointermove"])
    map.addEventListener(type, ({ clientX, clientY }) => {
      const { left, bottom, width, height } = canvas.getBoundingClientRect();
      select(Math.floor(((clientX - left) / width) * x.count), Math.floor(((bottom - clientY) / height) * y.count));
    });
  map.addEventListener("keydown", (event) => {
    if (event.key === "Home") selectWorst();
    else if (ARROWS[event.key]) select(column + ARROWS[event.key][0], line + ARROWS[event.key][1]);
    else return;
    event.preventDefault();
    map.closest("figure").scrollIntoView({ block: "nearest" }); // with its readout
  });
  return [map, element("p.note.worst", `Worst: ${reading(worst)}`), readout];
}

/**
 * One map for each table, on a shared scale that reaches the worst value. Colour follows the square root, which keeps
 * small errors apart. A nearly black cell can be off by any factor, so a scale that would pass LARGEST_SCALE stops there,
 * or sooner if it then covers 95% of the cells.
 * @param {Grid[]} grids @param {string} title @param {(index: number) => Node | false} caption @param {number[]} ramp
 */
export function heatMaps(grids, title, caption, ramp) {
  const sorted = grids.flatMap((grid) => grid.values).map((value) => Math.max(value, 1e-5)).sort((a, b) => a - b);
  const capped = sorted.at(-1) > LARGEST_SCALE;
  const top = niceCeiling(capped ? Math.min(sorted[Math.floor(0.95 * sorted.length)], LARGEST_SCALE) : sorted.at(-1));
  const label = (share) => `${capped && share === top ? "≥ " : ""}${Number((100 * share).toPrecision(3))}%`;
  const marks = [];
  const maps = grids.map((grid, index) => figure(caption(index), grid.values.every((value) => value === null)
    ? element("span.note", "The table does not hold this.") : heatMap(grid, title, top, ramp, marks)));
  return [row(maps), colourBar(ramp, [0, top / 4, top].map(label))];
}
