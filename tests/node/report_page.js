// Opens a report in Chromium, works its controls, and prints what it saw as JSON.
// Usage: node report_page.js PAGE.html [thorough|set]
// A thorough run compiles the live view six times more, which takes seconds each in software.
// For a set it only reads the page, and then follows the link to each table.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { watchedPage, withChromium } from "./chromium.js";

const thorough = process.argv[3] === "thorough";

// The live view's pixels, as a digest, with how bright the floor is and where the bright ones lie.
async function liveView(page) {
  const grey = await page.evaluate(() => {
    const copy = Object.assign(document.createElement("canvas"), { width: 160, height: 100 }).getContext("2d");
    copy.drawImage(document.getElementById("live-canvas"), 0, 0, 160, 100);
    return [...copy.getImageData(0, 0, 160, 100).data].filter((byte, index) => index % 4 === 1);
  });
  const floor = grey.slice(160 * 55); // below the lamp, so only reflected light counts
  const bright = grey.flatMap((value, index) => (value > 110 ? [Math.floor(index / 160)] : []));
  return { digest: createHash("sha1").update(Buffer.from(grey)).digest("hex"), floor: Math.max(...floor),
    brightRow: bright.reduce((sum, row) => sum + row, 0) / bright.length, brightCount: bright.length };
}

async function workControls(page) {
  const views = { start: await liveView(page) };
  for (const slider of await page.locator("#live-controls input").all()) {
    await slider.press("PageUp");
    views[await slider.getAttribute("id")] = await liveView(page);
  }
  for (const group of ["live-shader", "live-table", ...(thorough ? ["live-shape"] : [])])
    for (const [index, button] of (await page.locator(`#${group} button`).all()).entries()) {
      if (index === 0) continue;
      await button.click();
      views[`${group}-${index}`] = { ...await liveView(page), shader: await page.locator("#live-shader [aria-pressed=true]").innerText() };
    }
  return views;
}

async function renderTabs(page) {
  const pictures = [];
  for (const button of await page.locator("#render-views button").all()) {
    await button.click();
    pictures.push(await page.locator("#render-views img").evaluateAll((images) =>
      Promise.all(images.map((image) => image.decode().then(() => image.src.length)))));
  }
  return pictures;
}

// The first heat map's readout and marked cell: at first, after keys, and after a tap on its bottom left cell.
async function workMap(page) {
  const figure = page.locator("#slices figure").first();
  const map = figure.getByRole("application");
  const state = async () => ({ readout: await figure.locator("output").innerText(), mark: await map.locator(".mark").getAttribute("style") });
  const states = [await state()];
  const { height } = await map.boundingBox();
  await map.tap({ position: { x: 2, y: height - 2 } });
  states.push(await state());
  for (const key of ["ArrowRight", "ArrowUp", "Home"]) {
    await page.keyboard.press(key);
    states.push(await state());
  }
  const cards = await page.locator("#slices .card").allInnerTexts();
  return { states, cards, worst: await figure.locator(".worst").innerText(),
    scale: await page.locator("#slices .scale").first().locator("span").allInnerTexts() };
}

// The first card's marks and readouts after pointing at its first map, and whether a key then brings the readout into view.
async function pointAndType(page) {
  await page.setViewportSize({ width: 768, height: 500 });
  const card = page.locator("#slices .card").first(), map = card.getByRole("application").first();
  await map.hover({ position: { x: 70, y: 50 } });
  const marks = await card.locator(".mark").evaluateAll((all) => all.map((mark) => mark.style.cssText));
  const readouts = await card.locator("output").allInnerTexts();
  await map.evaluate((node) => {
    node.focus();
    node.scrollIntoView({ block: "end" });
  });
  await page.keyboard.press("ArrowDown");
  const [readout, whole] = [await card.locator("output").first().boundingBox(), await map.boundingBox()];
  return { marks, readouts, inView: whole.y >= 0 && readout.y + readout.height <= 501 };
}

async function visitTables(page) {
  const read = async () => ({ text: await page.locator("body").innerText(), verdict: await page.locator("#verdict").innerText(),
    chosen: await page.locator("#members [aria-current]").innerText() });
  const first = await read(), tables = [], rows = await page.locator("#members tr:has(a)").allInnerTexts();
  for (const index of rows.keys()) {
    await page.locator("#members a").nth(index).click();
    await page.waitForURL(new RegExp(`table=${index + 1}`));
    tables.push(await read());
  }
  return { first, rows, tables, overflow: await overflowAt(page, 360) };
}

// The roughness slider and the picture, before and after a visit to another page.
async function leaveAndReturn(page) {
  const slider = page.getByRole("slider", { name: "Roughness", exact: true });
  const state = async () => ({ thumb: await slider.inputValue(), number: await page.locator(".slider .note").first().innerText(),
    picture: (await liveView(page)).digest });
  const left = await state();
  await page.goto("about:blank");
  await page.goBack();
  return { left, back: await state() };
}

async function loseContext(page) {
  const before = await liveView(page);
  const extension = await page.evaluateHandle(() => document.getElementById("live-canvas").getContext("webgl2").getExtension("WEBGL_lose_context"));
  await extension.evaluate((handle) => handle.loseContext());
  const message = await page.locator("#live-message:not(:empty)").innerText();
  for (const key of ["ArrowRight", "ArrowLeft"]) await page.locator("#live-size").press(key);
  await extension.evaluate((handle) => handle.restoreContext());
  await page.locator("#live-message:empty").waitFor({ state: "attached" });
  return { message, restored: (await liveView(page)).digest === before.digest };
}

// How far the page, or any text in a card, sticks out to the side.
async function overflowAt(page, width) {
  await page.setViewportSize({ width, height: 800 });
  return page.evaluate(() => Math.max(
    document.documentElement.scrollWidth - window.innerWidth,
    ...[...document.querySelectorAll(".card")].map((card) => card.scrollWidth - card.clientWidth)));
}

const seen = await withChromium(async (browser) => {
  const { page, errors, requests } = await watchedPage(browser, { viewport: { width: 1280, height: 800 }, hasTouch: true });
  const address = pathToFileURL(process.argv[2]).href;
  await page.goto(address);
  if (process.argv[3] === "set") return { ...await visitTables(page), errors };
  return {
    ...(await page.evaluate(() => ({
      title: document.title,
      text: document.body.innerText,
      sections: [...document.querySelectorAll("section")].map((section) => section.id),
      tags: [...new Set([...document.querySelectorAll("*")].map((node) => node.localName))],
      scripts: document.scripts.length,
      data: JSON.parse(document.getElementById("data").textContent)[0],
      hatched: [...document.querySelectorAll("#slices .maps > :first-child .hatch")].map((band) => parseFloat(band.style.width)),
      outline: document.querySelector(".outline path").getAttribute("d"),
      slices: [...document.querySelectorAll("#lobe-list .card")].map((card) => ({
        cuts: [...card.querySelectorAll(".cut")].map((cut) => parseFloat(cut.style.bottom)),
        curve: card.querySelector(".curves path").getAttribute("d") })),
    }))),
    controls: await page.locator("#live-controls").ariaSnapshot(),
    map: await workMap(page),
    live: await workControls(page),
    ...(thorough && { history: await leaveAndReturn(page), lost: await loseContext(page) }),
    renders: await renderTabs(page),
    pointed: await pointAndType(page),
    overflow: [await overflowAt(page, 1280), await overflowAt(page, 700), await overflowAt(page, 360)],
    narrowVerdict: await page.locator("#verdict").innerText(),
    errors,
    requests: requests.filter((url) => url !== address && !url.startsWith("data:")),
  };
});
console.log(JSON.stringify(seen));
