// node run.js ENGINE FILE SCENE: draws the scene at each roughness, and prints the linear RGB pixels, top row first.
// FILE is the table for that engine; for three.js it may be "stock". SCENE is JSON, with y up and right-handed.
import { readFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { watchedPage, withChromium } from "../chromium.js";

const [engine, file, scene] = process.argv.slice(2);
const here = path.dirname(fileURLToPath(import.meta.url));

// The one change to three.js: its table module resolves to ours.
const replaceTable = {
  name: "table",
  setup: (bundler) => bundler.onResolve({ filter: /RectAreaLightTexturesLib\.js$/ }, () => ({ path: path.resolve(file) })),
};

const bundle = await build({
  entryPoints: [path.join(here, `${engine}.js`)],
  bundle: true,
  write: false,
  format: "iife",
  globalName: "engine",
  external: ["node:*"],
  logLevel: "error",
  nodePaths: [path.join(here, "..", "node_modules")],
  plugins: file === "stock" ? [] : [replaceTable],
});

const server = http.createServer((request, response) => {
  if (request.url === "/engine.js") response.end(bundle.outputFiles[0].contents);
  else if (path.basename(request.url) === path.basename(file)) response.end(readFileSync(file));
  else response.end('<!doctype html><meta charset="utf-8"><canvas></canvas><script src="engine.js"></script>');
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const origin = `http://127.0.0.1:${server.address().port}/`;

try {
  const result = await withChromium(async (browser) => {
    const { page, errors, requests } = await watchedPage(browser);
    await page.route((url) => !url.href.startsWith(origin), (route) => route.abort());
    await page.goto(origin);
    const images = await page.evaluate(
      (given) => globalThis.engine.draw(globalThis.document.querySelector("canvas"), given),
      JSON.parse(scene),
    );
    return { images, errors, requests: requests.map((url) => url.replace(origin, "/")) };
  });
  console.log(JSON.stringify(result));
} finally {
  server.close();
}
