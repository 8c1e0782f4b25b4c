// node serve.js [PORT]: serves the demo to this computer alone, with the three.js that the current folder's project has.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript" };

/** @type {(message: string) => never} */
function fail(message) {
  console.error(`ltcfit's demo: ${message}`);
  process.exit(1);
}

function findThree() {
  try {
    return path.join(createRequire(path.resolve("package.json")).resolve("three/webgpu"), "../..");
  } catch {
    return fail("three.js is not installed here. Start the demo in a project that has run `npm install three`.");
  }
}

// The add-on changes the engine for good, so the page loads a second copy of it for stock.
const three = findThree(), own = fileURLToPath(new URL("..", import.meta.url));
const folders = new Map([["three", three], ["stock", three], ["lib", path.join(own, "lib")], ["demo", path.join(own, "demo")]]);

const server = createServer(async (request, response) => {
  const [, first, rest = ""] = /^\/(\w+)((?:\/\w[\w.-]*)+)$/.exec(request.url.split("?")[0].replace(/^\/$/, "/demo/index.html")) ?? [];
  const type = TYPES[path.extname(rest)];
  const body = type && folders.has(first) && await readFile(path.join(folders.get(first), rest)).catch(() => null);
  if (body) response.writeHead(200, { "Content-Type": type }).end(body);
  else response.writeHead(404).end();
});

const [port = "0"] = process.argv.slice(2);
if (!/^\d+$/.test(port) || Number(port) > 65535) fail(`"${port}" is not a port.`);
server.on("error", (error) => fail(error.message));
server.listen(Number(port), "127.0.0.1", () => console.log(`Open http://127.0.0.1:${server.address().port}/`));
