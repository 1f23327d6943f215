"""The client in a browser. It runs in Pyodide, beside the TypeScript and CSS in `page/`."""
