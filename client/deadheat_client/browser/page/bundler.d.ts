/** The bundler writes in each download's hashed name, and its size before compression. */
declare const DOWNLOADS: Record<
  "pyodide.js" | "pyodide.wasm" | "stdlib.zip" | "packages.zip",
  { name: string; bytes: number }
>;

declare module "*.css";
