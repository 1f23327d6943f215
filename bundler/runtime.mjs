// Joins Pyodide's loader and its Emscripten module into one file, pyodide.js.
import { createRequire } from "node:module";
import { join } from "node:path";

const [tools, output] = process.argv.slice(2);

await createRequire(join(tools, "package.json"))("esbuild").build({
  stdin: {
    contents: `export { loadPyodide } from "pyodide";
      export { info } from "./node_modules/pyodide/pyodide-lock.json";
      export { default as createPyodideModule } from "pyodide/pyodide.asm.mjs";`,
    resolveDir: tools,
  },
  outfile: join(output, "pyodide.js"),
  bundle: true,
  format: "esm",
  minify: true,
  keepNames: true,
  external: ["node:*", "ws"],
  logLevel: "error",
});
