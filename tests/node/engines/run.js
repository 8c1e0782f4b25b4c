// Keeps one Chromium open, and answers each line of its input with a line of JSON. A line is a job in JSON, whose `site`
// is a built project: the answer holds what that project's `draw` returns for it, on a new page. The engine's own table
// is the stock one, or the one in the job's folder `table`. With `record`, the answer also holds what record.js kept of
// each picture. With `timed`, `seconds` is the browser's CPU time at the start and at each picture.
import { existsSync, readFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { RectAreaLightTexturesLib } from "three/addons/lights/RectAreaLightTexturesLib.js";
import { watchedPage, withChromium } from "../chromium.js";

// Only three.js has its table in its package. The other two ship the same numbers.
function stockTable(name) {
  const { LTC_FLOAT_1, LTC_FLOAT_2, LTC_HALF_1, LTC_HALF_2 } = RectAreaLightTexturesLib.init();
  if (name.endsWith(".json")) return JSON.stringify({ LTC_MAT_1: [...LTC_FLOAT_1.image.data], LTC_MAT_2: [...LTC_FLOAT_2.image.data] });
  const half = (_, i) => (i & 4 ? LTC_HALF_2 : LTC_HALF_1).image.data[4 * (i >> 3) + (i & 3)];
  return Buffer.from(Uint16Array.from({ length: 64 * 64 * 8 }, half).buffer);
}

async function serve({ site, table }) {
  const server = http.createServer((request, response) => {
    const name = path.basename(request.url), script = path.join(site, "assets", name);
    if (name.endsWith(".js") && existsSync(script)) response.setHeader("Content-Type", "text/javascript").end(readFileSync(script));
    else if (/\.(bin|json)$/.test(name)) response.end(table ? readFileSync(path.join(table, name)) : stockTable(name));
    else response.end(readFileSync(path.join(site, "index.html")));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

async function answer(context, line) {
  const job = JSON.parse(line);
  const server = await serve(job);
  const origin = `http://127.0.0.1:${server.address().port}/`;
  const { page, errors, requests } = await watchedPage(context);
  try {
    // WebGPU reports a shader that does not compile as a warning, and so does an add-on that cannot patch its engine.
    page.on("console", (message) => /invalid|error|ltcfit:/i.test(message.text()) && errors.push(message.text()));
    await page.route((url) => !url.href.startsWith(origin), (route) => route.abort());
    if (job.record) await page.addInitScript({ path: fileURLToPath(new URL("record.js", import.meta.url)) });
    const seconds = [];
    if (job.timed) {
      const session = await context.browser().newBrowserCDPSession();
      await page.exposeFunction("noteTime", async () => {
        const { processInfo } = await session.send("SystemInfo.getProcessInfo");
        seconds.push(processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0));
      });
    }
    await page.goto(origin);
    const drawn = await Promise.race([
      page.evaluate(async (text) => JSON.stringify(await globalThis.draw(globalThis.document.querySelector("canvas"), JSON.parse(text))), line),
      setTimeout(900_000, null, { ref: false }).then(() => Promise.reject(new Error("the page drew for too long"))),
    ]);
    const recorded = await page.evaluate(() => globalThis.recorded);
    return { pictures: JSON.parse(drawn), recorded, seconds, errors, requests: requests.map((url) => url.replace(origin, "/")) };
  } catch (error) {
    return { failure: [error.stack, ...errors].join("\n") };
  } finally {
    await page.close();
    server.close();
  }
}

await withChromium(async (browser) => {
  const context = await browser.newContext();
  await context.newPage(); // keeps the window open, since a new one costs more than most jobs
  for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(await answer(context, line)));
});
