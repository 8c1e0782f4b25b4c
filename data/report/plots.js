// Elements, numbers and plots. Text always enters the page as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

// `selector` is a tag with optional classes, such as "div.card.tile". Falsy children are left out.
export function element(selector, ...children) {
  const [name, ...classes] = selector.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

export function styled(node, properties) {
  for (const [name, value] of Object.entries(properties)) node.style.setProperty(name, value);
  return node;
}

// Gives a node one of the style sheet's colours.
export const coloured = (node, name) => styled(node, { "--colour": `var(--${name})` });

// A null is a figure that the table cannot have.
export function percent(share) {
  if (share === null) return "n/a";
  const size = Math.abs(100 * share);
  const digits = size.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3);
  return `${share < 0 && Number(digits) > 0 ? "−" : ""}${digits}%`;
}

export function niceCeiling(value, steps = [1, 1.5, 2, 3, 4, 5, 6, 8, 10]) {
  const power = 10 ** Math.floor(Math.log10(value));
  return value > 0 ? power * steps.find((step) => step * power >= value * (1 - 1e-9)) : 1;
}

// An axis is { name, from, to, unit }, with a `count` if it has cells.
export const centreOf = (axis, cell) => axis.from + ((cell + 0.5) / axis.count) * (axis.to - axis.from);
export const shareAlong = (axis, value) => `${(100 * (value - axis.from)) / (axis.to - axis.from)}%`;
const tickText = (value, unit = "") => `${Number(value.toPrecision(6))}${unit}`.replace("-", "−");

function ticks(axis, selector, side) {
  const span = axis.to - axis.from;
  const step = axis.unit === "°" && span > 80 ? (span > 130 ? 60 : 30) : niceCeiling(span / 4.2, [1, 2, 2.5, 5, 10]);
  const marks = [];
  for (let i = Math.ceil(axis.from / step - 1e-6); i * step <= axis.to + 1e-6 * step; i++)
    marks.push(styled(element(selector, tickText(i * step, axis.unit)), { [side]: shareAlong(axis, i * step) }));
  return marks;
}

// Axes around a canvas or an SVG, with a dashed line at each of `marks` along x.
export function plot(content, x, y, marks = []) {
  const lines = marks.filter((at) => at > x.from && at < x.to);
  return element("div.plot", content,
    lines.map((at) => styled(element("span.horizon"), { left: shareAlong(x, at) })),
    ticks(x, "span.x-tick", "left"), ticks(y, "span.y-tick", "bottom"),
    element("span.x-name", x.name), element("span.y-name", y.name));
}

function rampColour(ramp, t) {
  const at = Math.min(Math.max(t, 0), 1) * (ramp.length - 1);
  const below = Math.min(Math.floor(at), ramp.length - 2);
  const channel = (index, shift) => (ramp[index] >> shift) & 255;
  return [16, 8, 0].map((shift) => channel(below, shift) + (at - below) * (channel(below + 1, shift) - channel(below, shift)));
}

// A canvas with a pixel for each value in [0, 1], from the bottom row up. A null stays clear.
export function picture(values, width, ramp) {
  const height = values.length / width;
  const canvas = Object.assign(element("canvas"), { width, height });
  const image = new ImageData(width, height);
  values.forEach((value, i) => {
    const pixel = (height - 1 - Math.floor(i / width)) * width + (i % width);
    if (value !== null) image.data.set([...rampColour(ramp, value), 255], 4 * pixel);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// An SVG that is stretched over its plot. Each of `paths` is { path, colour }.
export function drawing(kind, width, height, paths) {
  const create = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const svg = create("svg");
  svg.classList.add(kind);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("preserveAspectRatio", "none");
  for (const { path, colour } of paths) svg.appendChild(coloured(create("path"), colour)).setAttribute("d", path);
  return svg;
}

// Each of `lines` is { values, colour }, with values from 0 to `top`. The first is drawn as an area.
export function curves(lines, top) {
  const last = lines[0].values.length - 1;
  return drawing("curves", last, 100, lines.map(({ values, colour }, index) => {
    const points = values.map((value, i) => `${i} ${100 - (100 * value) / top}`).join("L");
    return { path: index ? `M${points}` : `M0 100L${points}L${last} 100`, colour };
  }));
}

// `labels` are spread evenly along the bar.
export function colourBar(ramp, labels) {
  const stops = ramp.map((rgb) => `#${rgb.toString(16).padStart(6, "0")}`);
  const marks = labels.map((label, i) => styled(element("span.x-tick", label), { left: `${(100 * i) / (labels.length - 1)}%` }));
  return styled(element("div.scale", marks), { background: `linear-gradient(to right, ${stops})` });
}

export const figure = (caption, ...content) => element("figure", caption && element("figcaption", caption), content);
export const row = (figures, columns = figures.length) => styled(element("div.row", figures), { "--columns": columns });

// `parts` are [value, colour], laid end to end; the full width stands for `top`.
export function bar(parts, top, label) {
  const pieces = parts.map(([value, colour]) => styled(coloured(element("i"), colour), { width: `${(100 * Math.max(value, 0)) / top}%` }));
  return element("div.bar", pieces, element("span", label));
}

// A named group of buttons, of which one is pressed. Calls `pick(index)` on each press.
export function choice(name, labels, pick, first = 0) {
  const buttons = labels.map((label) => element("button", label));
  const press = (index) => buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === index));
  buttons.forEach((button, index) => button.addEventListener("click", () => {
    press(index);
    pick(index);
  }));
  press(first);
  return Object.assign(element("div.choice", buttons), { role: "group", ariaLabel: name });
}
