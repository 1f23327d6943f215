// Joins Pyodide's loader and its Emscripten module into one file, pyodide.js.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [tools, output] = process.argv.slice(2);

// Each pair is a piece of Emscripten's start-up, and a quicker way to the same end.
const SHORT_CUTS = [
  // It gives each of Python's 10,000 symbols an address. Without this, it gives one to each that an extension asks for.
  ["updateGOT(origExports);", ""],
  // It compiles a wrapper for each of some hundred functions, though few of the wrappers differ.
  [
    "var module=new WebAssembly.Module(bytes);",
    "var module=convertJsFunctionToWasm[sig]??=new WebAssembly.Module(bytes);",
  ],
];

function withShortCut(source, [slow, quick]) {
  if (source.split(slow).length !== 2) throw new Error(`this Pyodide does not have just one ${slow}`);
  return source.replace(slow, quick);
}

const shortCuts = {
  name: "short-cuts",
  setup: (build) =>
    build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, ({ path }) => ({
      contents: SHORT_CUTS.reduce(withShortCut, readFileSync(path, "utf8")),
    })),
};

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
  // Pyodide reads its own names, and putting each back on a renamed function would slow its start.
  minifyWhitespace: true,
  minifySyntax: true,
  plugins: [shortCuts],
  external: ["node:*", "ws"],
  logLevel: "error",
});
