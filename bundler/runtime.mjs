// Joins Pyodide's loader and its Emscripten module into one file, pyodide.js.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [tools, output] = process.argv.slice(2);

// Emscripten gives each of Python's 10,000 symbols an address as it starts. Without that step, it gives one to each
// symbol that an extension asks for, which is much quicker.
const LINK_EVERYTHING = "updateGOT(origExports);";
const linkOnDemand = {
  name: "link-on-demand",
  setup: (build) =>
    build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      if (!source.includes(LINK_EVERYTHING)) throw new Error(`this Pyodide has no ${LINK_EVERYTHING}`);
      return { contents: source.replace(LINK_EVERYTHING, "") };
    }),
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
  plugins: [linkOnDemand],
  external: ["node:*", "ws"],
  logLevel: "error",
});
