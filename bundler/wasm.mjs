// Reads and writes the parts of a WebAssembly file that trimming changes.

export const SECTION = { exports: 7, elements: 9, code: 10, data: 11, dataCount: 12 };
const HEADER_BYTES = 8;

export class Reader {
  constructor(bytes, at = 0) {
    Object.assign(this, { bytes, at });
  }

  /** LEB128, without a sign. */
  number() {
    const byte = this.bytes[this.at++];
    return byte < 128 ? byte : (byte & 127) + 128 * this.number();
  }

  /** A length, and that many bytes. */
  sized() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  list(read) {
    return Array.from({ length: this.number() }, () => read(this));
  }

  /** Where a segment goes. Pyodide's are all active ones, at a constant place. */
  place() {
    const [mode, operation, place, end] = [this.number(), this.number(), this.number(), this.number()];
    if (mode !== 0 || operation !== 0x41 || end !== 0x0b) throw new Error("this Pyodide has a new kind of segment");
    return place;
  }
}

export function number(value) {
  return value < 128 ? Buffer.of(value) : Buffer.of(128 | (value & 127), ...number(value >> 7));
}

export function sized(bytes) {
  return Buffer.concat([number(bytes.length), bytes]);
}

export function list(items) {
  return Buffer.concat([number(items.length), ...items]);
}

/** The content of each section, by its number. */
export function sectionsOf(wasm) {
  const [reader, sections] = [new Reader(wasm, HEADER_BYTES), new Map()];
  while (reader.at < wasm.length) sections.set(reader.number(), reader.sized());
  return sections;
}

export function withSections(wasm, sections) {
  const parts = [...sections].flatMap(([section, content]) => [number(section), sized(content)]);
  return Buffer.concat([wasm.subarray(0, HEADER_BYTES), ...parts]);
}
