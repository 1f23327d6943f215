// Pyodide is built for any extension that might be loaded. This cuts it to ours, since a phone pays for each symbol.
import { list, number, Reader, SECTION, sectionsOf, sized, withSections } from "./wasm.mjs";

const DECLARATIONS = /var (_set_method_docstring,[\w$,]+);/;
const ASSIGNMENTS = /function assignWasmExports\(wasmExports\)\{([^}]+)\}/;
const FUNCTION_KIND = 0;
/** `call`, `return_call` and `ref.func`, each of which is followed by a function's index. */
const NAMING_A_FUNCTION = [0x10, 0x12, 0xd2];
/** A body with no locals, and only `unreachable`. */
const TRAP = Buffer.of(0, 0, 0x0b);

/**
 * Takes Emscripten's script, its WebAssembly and the extensions'. Returns the first two, and the memory's first content.
 * That is a file of its own, so that the browser checks the code while the memory is still on its way.
 */
export function trim(script, wasm, extensions) {
  const [own, ...others] = [wasm, ...extensions].map((bytes) =>
    WebAssembly.Module.imports(new WebAssembly.Module(bytes)),
  );
  const imported = new Set([own, ...others].flat().map(({ name }) => name));
  const words = new Set(
    script
      .replace(DECLARATIONS, "")
      .replace(ASSIGNMENTS, "")
      .match(/[\w$]+/g),
  );
  const isUsed = (name) => imported.has(name) || words.has(name) || words.has(`_${name}`);

  const sections = sectionsOf(wasm);
  const memory = memoryOf(sections);
  const exports = new Reader(sections.get(SECTION.exports))
    .list((entry) => ({ name: entry.sized(), kind: entry.number(), index: entry.number() }))
    .filter(({ name }) => isUsed(name.toString()));
  const entries = exports.map(({ name, kind, index }) => Buffer.concat([sized(name), number(kind), number(index)]));
  const exported = exports.filter(({ kind }) => kind === FUNCTION_KIND).map(({ index }) => index);
  const firstIndex = own.filter(({ kind }) => kind === "function").length;
  sections.set(SECTION.exports, list(entries));
  sections.set(SECTION.code, list(reachableBodies(sections, exported, firstIndex).map(sized)));
  sections.delete(SECTION.data);
  sections.delete(SECTION.dataCount);
  return { script: withExportsInScript(script, isUsed), wasm: withSections(wasm, sections), memory };
}

function withExportsInScript(script, isUsed) {
  const [[, declarations], [, assignments]] = [script.match(DECLARATIONS), script.match(ASSIGNMENTS)];
  const kept = assignments.split(";").filter((line) => isUsed(line.match(/wasmExports\["(.+?)"\]/)[1]));
  const variables = new Set(kept.join().match(/[\w$]+/g));
  const declared = declarations.split(",").filter((name) => variables.has(name));
  return script.replace(declarations, () => declared.join()).replace(assignments, () => kept.join(";"));
}

/** Each function that nothing can call becomes a trap. A byte that only looks like a call keeps too much, never too little. */
function reachableBodies(sections, exported, firstIndex) {
  const bodies = new Reader(sections.get(SECTION.code)).list((body) => body.sized());
  const table = new Reader(sections.get(SECTION.elements)).list((segment) => {
    segment.place();
    return segment.list((entry) => entry.number());
  });
  const reached = new Set([...exported, ...table.flat()]);
  for (const index of reached) {
    const body = bodies[index - firstIndex] ?? TRAP;
    body.forEach((byte, at) => {
      if (NAMING_A_FUNCTION.includes(byte)) reached.add(new Reader(body, at + 1).number());
    });
  }
  return bodies.map((body, place) => (reached.has(firstIndex + place) ? body : TRAP));
}

function memoryOf(sections) {
  const segments = new Reader(sections.get(SECTION.data)).list((segment) => [segment.place(), segment.sized()]);
  const memory = Buffer.alloc(Math.max(...segments.map(([place, bytes]) => place + bytes.length)));
  for (const [place, bytes] of segments) memory.set(bytes, place);
  return memory;
}
