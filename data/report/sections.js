// Fills each section of the page from the report's data.
/* global element, styled, coloured, byId, percent, plot, picture, curves, colourBar, figure, row, bar, choice, centreOf,
   shareAlong, heatMaps, startLiveView */

// A set has a study for each of its tables. The page shows the one that its address names, or else the first that fails.
const studies = JSON.parse(byId("data").textContent);
const fails = ({ verdict }) => verdict.grade === "broken";
const failing = studies.filter((study) => fails(study.tables[0]));
const report = studies[Number(new URLSearchParams(location.search).get("table")) - 1] ?? failing[0] ?? studies[0];
const { tables, ramps, brdf } = report;
const compared = tables.length > 1;
const COLOURS = ["a", "b"];

// Each figure has one name on the whole page, and a definition. Its key is its name in `ltcfit check`.
const MATERIALS = tables[0].metrics.dielectric === null ? { light: "" }
  : { light: report.f0 && report.f0 < 1 ? `at F0 = ${Number(report.f0.toFixed(4))}` : brdf.transmits ? "without Fresnel" : "on a metal", dielectric: "on a dielectric" };
const METRICS = {
  light: [`Lighting error ${MATERIALS.light}`.trim(),
    "The sum of |table − truth| over the sum of the truth, under random rectangular lights, so bright highlights count most."],
  ...(MATERIALS.dielectric && { dielectric: ["Lighting error on a dielectric", "The same at F0 = 0.04."] }),
  grazing: ["Lighting error at grazing views", "The first figure for view angles past 84°, and for normals that face away from the eye."],
  strip: ["Lighting error under strips", "The first figure under long, thin lights near the surface."],
  clipless: ["Lighting error without clipping", "The first figure under a stock shader that does not clip lights to the horizon, as in three.js."],
  lobe: ["Lobe error", "The area between the BRDF and the table's lobe, over that of the BRDF. Lobes of one size that do not meet have 200%; where the BRDF is nearly black, a brighter lobe can have any amount."],
  lobe_p99: ["Lobe error at the worst points", "One point in a hundred is worse than this."],
  lobe_mirror: ["Lobe error of mirrors", "Below roughness 0.05, which the other figures leave out."],
  leak: ["Leak", "The share of the lobe that lies on the wrong side of the surface."],
  albedo: ["Magnitude error", "How far the table's total is from the BRDF's, as a share of the light that arrives."],
  ...(brdf.fresnel && { fresnel: ["Fresnel error", "The same for the part of that total which Fresnel's term scales."] }),
  noise: ["Noise", "How much the matrices jitter from texel to texel, against an entry of 1. It makes highlights wobble."],
};
const FAULTS = {
  singular_blends: (count) => `Between texels, blending leaves no usable lobe in ${count}, where a highlight can flicker.`,
  flushed: (count) => `Some GPUs read very small numbers as 0, and would lose the lobe in ${count}.`,
};
const LIGHTS = { rect: "Rectangle", disk: "Disk", sphere: "Sphere", tube: "Tube", textured: "Textured" };

const note = (text) => element("span.note", text);
const tag = (index) => compared && coloured(element("span.tag", "AB"[index]), COLOURS[index]);
const heading = (title, remark) => element("div.heading", element("h3", title), note(remark));
const lobeCount = (table) => (table.lobes > 1 ? "two lobes" : "one lobe");
const degrees = (radians) => `${((radians * 180) / Math.PI).toFixed(0)}°`;
const term = (title, text) => element("div.term", element("b", title), note(text));
const shaderName = ({ stock }) => (stock ? "a stock shader" : "ltcfit's shader");
const link = (text, href) => Object.assign(element("a", text), { href });
const gradeOf = ({ judged, verdict }) => (judged ? verdict.grade : "unjudged");

function fillTable(id, titles, rows) {
  const cells = (name, items) => element("tr", items.map((item) => element(name, item)));
  byId(id).append(cells("th", titles), ...rows.map((items) => cells("td", items)));
}

// `groups` are [label, [[value, colour], ...]], with a bar for each value.
function barChart(groups, top = Math.max(...groups.flatMap(([, bars]) => bars.map(([value]) => value)))) {
  const node = element("div.bars");
  for (const [label, bars] of groups)
    node.append(element("span", label), element("div", bars.map((part) => bar([part], top || 1, percent(part[0])))));
  return node;
}

function showHeader() {
  const { name, params, summary } = brdf;
  document.title = `${tables.map((table) => table.name).join(" against ")} · ltcfit report`;
  document.body.classList.toggle("compared", compared);
  const title = compared ? `Two tables for ${name}` : `LTC table for ${name}`;
  const subtitle = element("p.note", [summary, ...params.map((pair) => pair.join(" = "))].filter(Boolean).join(" · "));
  byId("title").append(studies.length > 1 ? `A set of ${studies.length} LTC tables` : title);
  if (studies.length > 1) byId("verdict").prepend(element("div", element("h2", title), subtitle));
  else byId("title").after(subtitle);
  byId("footer").append(`Made by ltcfit ${report.version}. This file is complete in itself and works offline.`);
}

// The verdict on a whole set, and a row for each table that leads to its details.
function showSet() {
  const headline = failing.length ? `The set is broken: ${failing.length} of its ${studies.length} tables ${failing.length > 1 ? "fail" : "fails"}.`
    : `All ${studies.length} tables of the set pass.`;
  const card = coloured(element("div.card.verdict", element("h2", headline),
    element("p.note", "Choose a table to see its details below."),
    Object.assign(element("table"), { id: "members" })), failing.length ? "broken" : "good");
  byId("verdict").before(Object.assign(element("section", card), { id: "set" }));
  fillTable("members", ["", "Lighting error", "On a dielectric"], studies.map((study, index) => {
    const [{ name, verdict, metrics }] = study.tables;
    const chosen = Object.assign(link(name, `?table=${index + 1}#verdict`), { ariaCurrent: study === report ? "page" : null });
    return [element("div.term", chosen, coloured(element("span.grade", verdict.failures[0] ?? verdict.headline), verdict.grade)),
      percent(metrics.light), percent(metrics.dielectric)];
  }));
}

function verdictCard(table, index) {
  const { headline, detail, failures } = table.verdict;
  const grade = gradeOf(table);
  const faults = Object.entries(table.faults).filter(([, count]) => count)
    .map(([name, count]) => FAULTS[name](count > 1 ? `${count} places` : "one place"));
  const facts = table.coefficients ? ["closed form", `${table.coefficients} coefficients`, "no texture"]
    : [`${table.sizes.join(" × ")} texels`, lobeCount(table), `stored as ${table.encoding}`];
  return coloured(element("div.card.verdict",
    element("p.note", tag(index), element("code.name", table.name)),
    element("h2", headline),
    table.notice && element("p.notice", table.notice),
    failures.length && element("ul.failures", failures.map((failure) => element("li", failure))),
    element("p", detail),
    grade === "unrepresentable" && element("p", link("See where.", "#limit")),
    faults.length && element("p.note", faults.join(" ")),
    element("p.note", [...facts, `read by ${shaderName(table.shader)}`].join(" · "))), grade);
}

// Which table is better, in words. Tables are compared only under one shader, whose own gain is told apart.
function comparison() {
  const ALIKE = 1.05;
  const card = (headline, ...rest) => Object.assign(element("div.card", element("h2", headline), rest), { id: "comparison" });
  const broken = ["A", "B"].filter((letter, index) => fails(tables[index]));
  if (broken.length)
    return card(broken.length > 1 ? "Both tables are broken." : `Table ${broken[0]} is broken.`,
      element("p", "A mean over many points can hide a few wrong texels, so the figures below do not say which table is better."));
  const [a, b] = tables, mixed = a.shader.stock !== b.shader.stock;
  const under = (table, { stock }) => (table.shader.stock === stock ? table.shader : table.otherShader);
  const findings = Object.entries(MATERIALS).map(([name, material]) => {
    const [ours, theirs] = tables.map((table) => under(table, b.shader).metrics[name]);
    return { better: ours * ALIKE < theirs ? "A" : theirs * ALIKE < ours ? "B" : "", material };
  });
  const wins = findings.filter(({ better }) => better);
  const verdict = !wins.length ? "the two tables light about equally well"
    : wins.length === findings.length && wins.every(({ better }) => better === wins[0].better) ? `table ${wins[0].better} is better`
    : wins.map(({ better, material }) => `table ${better} is better ${material}`).join(", and ");
  const line = (shader, name) => element("p", `${METRICS[name][0]}: ${percent(under(a, shader).metrics[name])} for A and ${percent(under(b, shader).metrics[name])} for B.`);
  const column = (shader, title) => element("div", element("h3", title), Object.keys(MATERIALS).map((name) => line(shader, name)));
  return card(`Under ${shaderName(b.shader)}, ${verdict}.`,
    element("div.pair", column(b.shader, mixed ? "Changing the table alone" : `Both under ${shaderName(b.shader)}`),
      column(b.otherShader, `If both had ${shaderName(b.otherShader)}`)),
    mixed && element("p.note", `The rest of this page shows each table under its own shader: A under ${shaderName(a.shader)}, and B under ${shaderName(b.shader)}.`),
    under(a, b.shader).horizon !== b.shader.horizon && b.shader.stock && element("p.note", "Their engines' stock shaders cut lights at the horizon differently; --horizon gives both the same way."),
    b.notice && element("p.note", "B was fitted to another BRDF, so this says only which of them suits this one."));
}

// The range that the figures cover, and how large the error gets on the maps outside it.
function coverage() {
  const [{ covered: roughness }, second] = report.slices;
  const outside = report.slices.flatMap(({ x, covered, errors }) => errors[0].light.filter((value, cell) => centreOf(x, cell % x.count) < covered));
  return ["The verdict and these figures cover ", element("b", `roughness ${roughness} to 1`, second && `, with the smaller roughness at least ${second.covered.toFixed(2)} of the larger`),
    ". The rest is hatched on the ", link("maps", "#maps"), `, and there the lighting error${compared ? " of A" : ""} reaches ${percent(Math.max(...outside))}.`];
}

function showVerdict() {
  byId("verdicts").append(...tables.map(verdictCard));
  if (compared) byId("verdicts").before(comparison());
  byId("coverage").append(...coverage());
  const measured = Object.entries(METRICS).filter(([name]) => tables.some(({ metrics }) => metrics[name] !== null));
  fillTable("metrics", ["", ...tables.map((table, index) => tag(index))], measured.map(([name, [title, definition]]) =>
    [term([title, " ", element("code.note", name)], definition), ...tables.map((table) => percent(table.metrics[name]))]));
  const top = Math.max(...tables.flatMap(({ bands }) => bands.flatMap(({ metrics }) => [metrics.light, metrics.dielectric])));
  for (const name of Object.keys(MATERIALS))
    byId("bands").append(element("h3", `${METRICS[name][0]}, by roughness`), barChart(tables[0].bands.map(
      ({ from, to }, band) => [`${from} – ${to}`, tables.map((table, index) => [table.bands[band].metrics[name], COLOURS[index]])]), top));
}

function limitText({ limit: { values, mean, poor, threshold }, lobes, judged, verdict }, caption) {
  const finding = Math.max(...values) > threshold
    ? `With ${lobeCount({ lobes })}, the lobe error stays above ${100 * threshold}% inside the outline. That is ${percent(poor)} of the points that the figures cover.`
    : `With ${lobeCount({ lobes })}, the lobe error is under ${100 * threshold}% at every point tried.`;
  return element("p", caption, element("b", finding), ` It is ${percent(mean)} on average.`,
    poor > 0 && gradeOf({ judged, verdict }) === "good" && " A light spans many directions, over which much of that cancels. The verdict is good because the lighting error is small.");
}

function showMaps() {
  for (const { title, covered, x, y, errors } of report.slices) {
    const held = Object.keys(errors[0]).filter((name) => METRICS[name] && errors.some((table) => table[name].some((value) => value !== null)));
    const cards = held.map((name) => element("div.card", element("h3", METRICS[name][0]),
      heatMaps(errors.map((table) => ({ x, y, covered, values: table[name] })), METRICS[name][0], tag, ramps.rising)));
    byId("slices").append(...(title ? [element("h3", title)] : []), element("div.maps", cards));
  }
  const distinct = tables[0].lobes === tables.at(-1).lobes ? tables.slice(0, 1) : tables;
  const caption = (index) => distinct.length > 1 && tag(index);
  const text = element("div.stack", element("h3", "What no table can remove"),
    element("p.note", "The lobe error of the closest lobe at each point of this map, with no filtering and no rounding. It comes from the shape of an LTC, so a larger table does not help.",
      brdf.anisotropic && " Each square shows its worst ratio and azimuth."),
    distinct.map((table, index) => limitText(table, caption(index))));
  const maps = heatMaps(distinct.map((table) => table.limit), "The least lobe error", caption, ramps.rising);
  byId("limit").append(text, styled(element("div.stack", maps), { "max-width": `${340 * distinct.length}px` }));
}

// Values are in ten-thousandths of the BRDF's peak. The square root brings out the tails.
function lobeCard({ kind, point, errors, x, y, brdf: truth, fits }) {
  const HORIZONS = [-90, 90], PEAK = 1e4;
  const peakRow = Math.floor(truth.indexOf(Math.max(...truth)) / x.count);
  const image = (values, ramp) => {
    const drawn = plot(picture(values, x.count, ramp), x, y, HORIZONS);
    drawn.append(styled(element("span.cut"), { bottom: shareAlong(y, centreOf(y, peakRow)) }));
    return drawn;
  };
  const lobe = (caption, values) => figure(caption, image(values.map((value) => Math.sqrt(value / PEAK)), ramps.rising),
    colourBar(ramps.rising, ["0", "¼", "peak"]));
  const slice = (values) => values.slice(x.count * peakRow, x.count * (peakRow + 1));
  const lines = [{ values: slice(truth), colour: "other" }, ...fits.map((values, i) => ({ values: slice(values), colour: COLOURS[i] }))];
  const top = Math.max(1.1 * PEAK, ...lines.flatMap((line) => line.values));
  const figures = [
    lobe("BRDF", truth),
    ...fits.map((values, index) => lobe([tag(index) || "LTC ", note(`lobe error ${percent(errors[index])}`)], values)),
    !compared && figure("LTC − BRDF", image(fits[0].map((value, i) => 0.5 + (2 * (value - truth[i])) / PEAK), ramps.signed),
      colourBar(ramps.signed, ["−¼", "0", "+¼ peak"])),
    figure(["Slice ", note("BRDF in grey")], plot(curves(lines, top), x, { name: "share of the peak", from: 0, to: top / PEAK }, HORIZONS)),
  ];
  const place = brdf.anisotropic
    ? `roughness ${point.roughness.toFixed(2)} × ${point.roughness_y.toFixed(2)}, azimuth ${degrees(point.azimuth)}`
    : `roughness ${point.roughness.toFixed(2)}`;
  return element("div.card", heading(kind, `${place}, view angle ${degrees(Math.acos(point.cos_theta))}`), row(figures.filter(Boolean)));
}

function showLobes() {
  byId("lobe-list").append(...report.lobes.map(lobeCard));
  tables.forEach(({ f0 }, index) => f0 < 1 && byId("lobes-lead").append(
    ` ${compared ? `Table ${"AB"[index]}` : "This table"} is shaped for F0 = ${f0}, so its lobes lean towards the horizon on purpose.`));
}

const jpeg = (data, alt) => Object.assign(element("img"), { src: `data:image/jpeg;base64,${data}`, alt });

function showRenders() {
  const views = element("div.stack");
  const range = report.differenceRange;
  const show = (index) => {
    const { truth, methods } = report.renders[index];
    views.replaceChildren(...methods.map(({ image, difference, error }, method) => {
      const name = method < tables.length ? "LTC" : "Representative point";
      const mark = () => method < tables.length && tag(method);
      return row([figure([mark(), name], jpeg(image, name)), figure("Truth", jpeg(truth, "Truth")),
        figure([mark(), "Difference ", note(`lighting error ${percent(error)}`)], jpeg(difference, `${name} minus truth`),
          colourBar(ramps.signed, [`−${range}`, "luminance; white is 1", `+${range}`]))]);
    }));
  };
  byId("renders-lead").append(report.f0 ? ` Every surface has F0 = ${Number(report.f0.toFixed(4))}.`
    : brdf.transmits ? " A second light lies under the floor." : brdf.fresnel ? " The floor is a dielectric, and the balls are metal." : "");
  byId("render-views").append(choice("Shape of the lights", report.renders.map(({ light }) => LIGHTS[light]), show), views);
  show(0);
}

function showSplit() {
  const PARTS = {
    fit: "What is left of the lighting error after the next two: the lobes are not the BRDF's shape.",
    filtering: brdf.anisotropic
      ? "What this table, less its rounding, loses to a fresh fit made at each point. Past 8 texels a side this includes any poor fit of its texels."
      : "What a fresh table on this grid (of at most 64 a side) loses to a fresh fit made at each point. More texels lower it.",
    rounding: "What this table's encoding adds to a fresh fit in floats.",
  };
  const names = Object.keys(PARTS);
  const columns = Object.entries(MATERIALS).flatMap(([metric, material]) => tables.map(({ split, metrics }, index) =>
    ({ title: () => [tag(index), material || "total"], parts: split[metric], total: metrics[metric] })));
  const top = Math.max(...columns.map(({ total }) => total), 1e-9);
  for (const { title, parts, total } of columns)
    byId("split-bars").append(element("span", title()), bar(names.map((name) => [parts[name], name]), top, percent(total)));
  const line = (title, text, name) => [term(title, text), ...columns.map(({ parts }) => percent(parts[name]))];
  fillTable("split-table", ["", ...columns.map(({ title }) => title())], [
    ...names.map((name) => line([coloured(element("span.swatch"), name), name], PARTS[name], name)),
    line("avoidable", "How much of the first part a new fit of the same size would remove.", "avoidable")]);
}

function showGain() {
  const { shapes } = report;
  if (!shapes.length) {
    byId("gain-lead").append("Without a table, engines light GGX from one representative point. That method has no form for this BRDF, so there is nothing to compare.");
    return;
  }
  const factors = shapes.map(({ metrics }) => metrics[0].representative / metrics[0].light);
  const span = [Math.min(...factors), Math.max(...factors)].map((factor) => `${factor.toFixed(1)}×`).join(" to ");
  byId("gain-lead").append(`Without a table, engines evaluate GGX at one representative point of the light, with a widened lobe. On the same random lights, its error is ${span} that of ${compared ? "table A" : "this table"}. The renders above show it too.`);
  const key = (colour, text) => element("span.note.key", coloured(element("span.swatch"), colour), text);
  const chart = barChart(shapes.map(({ light, metrics }) => [
    LIGHTS[light], [...metrics.map((scores, index) => [scores.light, COLOURS[index]]), [metrics[0].representative, "other"]]]));
  byId("gain").append(element("div.card", element("div.heading", element("h3", `${METRICS.light[0]}, by shape`),
    tables.map((table, index) => key(COLOURS[index], compared ? "AB"[index] : "LTC")), key("other", "representative point")), chart));
}

showHeader();
if (studies.length > 1) showSet();
showVerdict();
showMaps();
showLobes();
showRenders();
showSplit();
showGain();
startLiveView(report);
byId(location.hash.slice(1))?.scrollIntoView();
