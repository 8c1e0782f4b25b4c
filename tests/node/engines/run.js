// node run.js SITE JOB: serves a built project, and prints what its driver's `draw` returns in Chromium for the JSON
// file JOB. The engine's own table is the stock one, or the one in the job's folder `table`. With `record`, the result
// also holds what record.js kept of each picture. With `timed`,
// `seconds` is the browser's CPU time at the start and at each picture.
import { existsSync, readFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { RectAreaLightTexturesLib } from "three/addons/lights/RectAreaLightTexturesLib.js";
import { watchedPage, withChromium } from "../chromium.js";

const [site, jobFile] = process.argv.slice(2);
const job = JSON.parse(readFileSync(jobFile, "utf8"));

// Only three.js has its table in its package. The other two ship the same numbers.
function stockTable(name) {
  const { LTC_FLOAT_1, LTC_FLOAT_2, LTC_HALF_1, LTC_HALF_2 } = RectAreaLightTexturesLib.init();
  if (name.endsWith(".json")) return JSON.stringify({ LTC_MAT_1: [...LTC_FLOAT_1.image.data], LTC_MAT_2: [...LTC_FLOAT_2.image.data] });
  const half = (_, i) => (i & 4 ? LTC_HALF_2 : LTC_HALF_1).image.data[4 * (i >> 3) + (i & 3)];
  return Buffer.from(Uint16Array.from({ length: 64 * 64 * 8 }, half).buffer);
}

const server = http.createServer((request, response) => {
  const name = path.basename(request.url), script = path.join(site, "assets", name);
  if (name.endsWith(".js") && existsSync(script)) response.setHeader("Content-Type", "text/javascript").end(readFileSync(script));
  else if (/\.(bin|json)$/.test(name)) response.end(job.table ? readFileSync(path.join(job.table, name)) : stockTable(name));
  else response.end(readFileSync(path.join(site, "index.html")));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const origin = `http://127.0.0.1:${server.address().port}/`;

try {
  const result = await withChromium(async (browser) => {
    const { page, errors, requests } = await watchedPage(browser);
    // WebGPU reports a shader that does not compile as a warning, and so does an add-on that cannot patch its engine.
    page.on("console", (message) => /invalid|error|ltcfit:/i.test(message.text()) && errors.push(message.text()));
    await page.route((url) => !url.href.startsWith(origin), (route) => route.abort());
    if (job.record) await page.addInitScript({ path: fileURLToPath(new URL("record.js", import.meta.url)) });
    const seconds = [];
    if (job.timed) {
      const session = await browser.newBrowserCDPSession();
      await page.exposeFunction("noteTime", async () => {
        const { processInfo } = await session.send("SystemInfo.getProcessInfo");
        seconds.push(processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0));
      });
    }
    await page.goto(origin);
    const drawn = await page.evaluate(
      async (text) => JSON.stringify(await globalThis.draw(globalThis.document.querySelector("canvas"), JSON.parse(text))),
      JSON.stringify(job),
    );
    const recorded = await page.evaluate(() => globalThis.recorded);
    return { pictures: JSON.parse(drawn), recorded, seconds, errors, requests: requests.map((url) => url.replace(origin, "/")) };
  });
  console.log(JSON.stringify(result));
} finally {
  server.close();
}
