/** The bundler writes in each download's hashed name, and its size before compression. */
declare const DOWNLOADS: Record<
  "pyodide.js" | "pyodide.wasm" | "stdlib.zip" | "msgpack.wasm" | "msgspec.wasm" | "packages.bin",
  { name: string; bytes: number }
>;

declare module "*.css";
