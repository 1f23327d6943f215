// Compiles the page's TypeScript and CSS, and writes into them the hashed names of the files that they load.
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";

const [tools, output, names] = process.argv.slice(2);
const { files, downloads } = JSON.parse(names);

const BROWSER = "client/deadheat_client/browser";

const hashedFonts = {
  name: "hashed-fonts",
  setup: (build) =>
    build.onResolve({ filter: /\.ttf$/ }, ({ path }) => ({ path: files[basename(path)], external: true })),
};

await createRequire(join(tools, "package.json"))("esbuild").build({
  entryPoints: [resolve(BROWSER, "page/main.ts")],
  outfile: join(output, "app.js"),
  bundle: true,
  format: "esm",
  minify: true,
  // Older than Pyodide can run on, so that an old browser gets as far as being told so.
  target: ["es2020", "safari15"],
  define: { DOWNLOADS: JSON.stringify(downloads) },
  nodePaths: [join(tools, "node_modules")],
  plugins: [hashedFonts],
  logLevel: "error",
});
