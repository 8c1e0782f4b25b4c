// node build.js PROJECT [ALIASES]: builds a Vite project for production. ALIASES is JSON, from modules to files.
import { build } from "vite";

const [root, aliases = "{}"] = process.argv.slice(2);
await build({
  root,
  logLevel: "error",
  resolve: { alias: JSON.parse(aliases), preserveSymlinks: true },
  build: { reportCompressedSize: false },
});
