// Runs a step of packing.py in Pyodide, since only its own Python writes bytecode that it can read.
import { createRequire } from "node:module";
import { join } from "node:path";

const [tools, output, step, stdLibURL, packages] = process.argv.slice(2);
const { loadPyodide } = createRequire(join(tools, "package.json"))("pyodide");

// Without the columns of each instruction the bytecode is a tenth smaller. Tracebacks keep their line numbers.
const env = { PYTHONHASHSEED: "0", PYTHONPYCACHEPREFIX: "/tmp/bytecode", PYTHONNODEBUGRANGES: "1" };
try {
  const pyodide = await loadPyodide({ stdLibURL, env });
  for (const [inside, outside] of Object.entries({ source: process.cwd(), packages, output })) {
    pyodide.mountNodeFS(`/${inside}`, outside);
  }
  pyodide.runPython(`import sys; sys.path.append("/source"); from bundler.packing import STEPS; STEPS["${step}"]()`);
} catch (error) {
  console.error(error.message ?? error);
  process.exitCode = 1;
}
