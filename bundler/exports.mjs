// Pyodide exports 8,000 symbols, for any extension that might be loaded. Linking them all is a tenth of a phone's
// start, so this keeps those that its own JavaScript or one of our extensions names.

const HEADER_BYTES = 8;
const EXPORT_SECTION = 7;
const DECLARATIONS = /var (_set_method_docstring,[\w$,]+);/;
const ASSIGNMENTS = /function assignWasmExports\(wasmExports\)\{([^}]+)\}/;

/** Takes Emscripten's script, its WebAssembly and the extensions', and returns the first two. */
export function withoutUnusedExports(script, wasm, extensions) {
  const [, declarations] = script.match(DECLARATIONS);
  const [, assignments] = script.match(ASSIGNMENTS);
  const words = new Set(script.replace(DECLARATIONS, "").replace(ASSIGNMENTS, "").match(/[\w$]+/g));
  const imports = [wasm, ...extensions].flatMap((bytes) => WebAssembly.Module.imports(new WebAssembly.Module(bytes)));
  const imported = new Set(imports.map(({ name }) => name));
  const isUsed = (name) => imported.has(name) || words.has(name) || words.has(`_${name}`);
  const kept = assignments.split(";").filter((line) => isUsed(line.match(/wasmExports\["(.+?)"\]/)[1]));
  const variables = new Set(kept.join().match(/[\w$]+/g));
  const declared = declarations.split(",").filter((name) => variables.has(name));
  return {
    script: script.replace(declarations, () => declared.join()).replace(assignments, () => kept.join(";")),
    wasm: withExports(wasm, isUsed),
  };
}

function withExports(wasm, isUsed) {
  let at = HEADER_BYTES;
  const readNumber = () => (wasm[at] < 128 ? wasm[at++] : (wasm[at++] & 127) + 128 * readNumber());
  while (wasm[at++] !== EXPORT_SECTION) {
    const size = readNumber();
    at += size;
  }
  const before = wasm.subarray(0, at);
  readNumber();
  const entries = Array.from({ length: readNumber() }, () => {
    const [start, length] = [at, readNumber()];
    const name = wasm.toString("utf8", at, at + length);
    // After the name come a byte for its kind, and its index.
    at += length + 1;
    readNumber();
    return isUsed(name) ? [wasm.subarray(start, at)] : [];
  }).flat();
  const section = Buffer.concat([Buffer.from(leb128(entries.length)), ...entries]);
  return Buffer.concat([before, Buffer.from(leb128(section.length)), section, wasm.subarray(at)]);
}

function leb128(number) {
  return number < 128 ? [number] : [128 | (number & 127), ...leb128(number >> 7)];
}
