// Makes pyodide.wasm and memory.bin, and joins Pyodide's loader and its Emscripten module into pyodide.js.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { trim } from "./trimming.mjs";

const [tools, output, ...extensions] = process.argv.slice(2);
const stock = join(tools, "node_modules/pyodide/pyodide.asm");
const { script, wasm, memory } = trim(
  readFileSync(`${stock}.mjs`, "utf8"),
  readFileSync(`${stock}.wasm`),
  extensions.map((file) => readFileSync(file)),
);
writeFileSync(join(output, "pyodide.wasm"), wasm);
writeFileSync(join(output, "memory.bin"), memory);

// Each pair is a piece of Emscripten's start-up, and a quicker way to the same end.
const SHORT_CUTS = [
  // It gives each of Python's symbols an address. Without this, it gives one to each that an extension asks for.
  ["updateGOT(origExports);", ""],
  // It compiles a wrapper for each of OpenGL's 274 functions, which the page never calls.
  ["if(entry.value==-1){", 'if(symName.startsWith("emscripten_gl"))entry.value=0;if(entry.value==-1){'],
  // It runs five lines of Python source, for which the browser must compile the WebAssembly of Python's parser. Calls
  // do the same without it. The first line is skipped when `t`, the snapshot to start from, is given.
  ['API.rawRun("import _pyodide_core")', 't?[]:API.rawRun("import _pyodide_core")'],
  [
    'API.runPythonInternal_dict=API._pyodide._base.eval_code("{}")',
    'API.importModule=API._pyodide._base.import_module,API.runPythonInternal_dict=API.importModule("builtins").dict()',
  ],
  ['API.runPythonInternal("import importlib; importlib")', 'API.importModule("importlib")'],
  ['API.runPythonInternal("import __main__; __main__.__dict__")', 'API.importModule("__main__").__dict__'],
  ['API.runPythonInternal("import builtins; builtins.__dict__")', 'API.importModule("builtins").__dict__'],
];

function withShortCut(source, [slow, quick]) {
  if (source.split(slow).length !== 2) throw new Error(`this Pyodide does not have just one ${slow}`);
  return source.replace(slow, quick);
}

const shortCuts = {
  name: "short-cuts",
  setup: (build) =>
    build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, () => ({ contents: SHORT_CUTS.reduce(withShortCut, script) })),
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
