// Opens a report in Chromium, works its controls, and prints what it saw as JSON.
// Usage: node report_page.js PAGE.html [all-shapes]
// Each shape of light is a program of its own, which takes seconds to compile in software.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { watchedPage, withChromium } from "./chromium.js";

// The live view's pixels, as a digest with their mean and spread.
async function liveView(page) {
  const grey = await page.evaluate(() => {
    const copy = Object.assign(document.createElement("canvas"), { width: 160, height: 100 }).getContext("2d");
    copy.drawImage(document.getElementById("live-canvas"), 0, 0, 160, 100);
    return [...copy.getImageData(0, 0, 160, 100).data].filter((byte, index) => index % 4 === 1);
  });
  const floor = grey.slice(160 * 55); // below the lamp, so only reflected light counts
  return { digest: createHash("sha1").update(Buffer.from(grey)).digest("hex"), floor: Math.max(...floor) };
}

async function workControls(page) {
  const views = { start: await liveView(page) };
  for (const slider of await page.locator("#live-controls input").all()) {
    await slider.press("PageUp");
    views[await slider.getAttribute("id")] = await liveView(page);
  }
  for (const group of ["live-switch", ...(process.argv[3] ? ["live-shape"] : [])])
    for (const [index, button] of (await page.locator(`#${group} button`).all()).entries()) {
      if (index === 0) continue;
      await button.click();
      views[`${group}-${index}`] = await liveView(page);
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

// How far the page, or any text in a card, sticks out to the side.
async function overflowAt(page, width) {
  await page.setViewportSize({ width, height: 800 });
  return page.evaluate(() => Math.max(
    document.documentElement.scrollWidth - window.innerWidth,
    ...[...document.querySelectorAll(".card")].map((card) => card.scrollWidth - card.clientWidth)));
}

const seen = await withChromium(async (browser) => {
  const { page, errors, requests } = await watchedPage(browser, { viewport: { width: 1280, height: 800 } });
  const address = pathToFileURL(process.argv[2]).href;
  await page.goto(address);
  return {
    ...(await page.evaluate(() => ({
      title: document.title,
      text: document.body.innerText,
      sections: [...document.querySelectorAll("section")].map((section) => section.id),
      tags: [...new Set([...document.querySelectorAll("*")].map((node) => node.localName))],
      scripts: document.scripts.length,
      dots: document.querySelectorAll(".dot").length,
    }))),
    live: await workControls(page),
    renders: await renderTabs(page),
    overflow: [await overflowAt(page, 1280), await overflowAt(page, 700), await overflowAt(page, 360)],
    errors,
    requests: requests.filter((url) => url !== address && !url.startsWith("data:")),
  };
});
console.log(JSON.stringify(seen));
