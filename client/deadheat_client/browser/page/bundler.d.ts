/** The bundler writes in each download's hashed name, and its size before compression. */
declare const DOWNLOADS: Record<
  | "pyodide.js"
  | "pyodide.wasm"
  | "memory.bin"
  | "stdlib.zip"
  | "msgpack.wasm"
  | "msgspec.wasm"
  | "stdlib.bin"
  | "packages.bin"
  | "unpacker.js",
  { name: string; bytes: number }
>;

declare module "*.css";
