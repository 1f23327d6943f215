// A worker that reads Pyodide's WebAssembly from the browser's cache and checks it, while the page does other things.
onmessage = ({ data: [wasmUrl, memoryUrl] }) => {
  const memory = fetch(memoryUrl).then((response) => (response.ok ? response.arrayBuffer() : Promise.reject()));
  Promise.all([WebAssembly.compileStreaming(fetch(wasmUrl)), memory]).then(
    ([module, bytes]) => postMessage({ module, memory: new Uint8Array(bytes) }, [bytes]),
    () => postMessage(undefined),
  );
};
