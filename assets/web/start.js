// Fetches the runtime and the game, and starts them. `canvas`, `importObject` and the `wasm_` names are gl.js's.

async function fetchCounting(address) {
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const reader = response.body.getReader(), pieces = [];
    for (let piece; !(piece = await reader.read()).done; ) {
      pieces.push(piece.value);
      element("progress").value += piece.value.length / document.body.dataset.bytes;
    }
    return new Uint8Array(await new Blob(pieces).arrayBuffer());
  } catch (error) {
    throw new Error(`Its file ${address.split("?")[0]} could not be loaded: ${error.message}.`);
  }
}

async function start() {
  if (location.protocol === "file:") {
    throw new Error("A browser runs it only from a web server. Upload this folder to one, or run this in it:\npython3 -m http.server");
  }
  if (!window.WebAssembly) throw new Error("This browser has no WebAssembly.");
  // gl.js gets this same context, through which the page does not show.
  if (!canvas.getContext("webgl", { alpha: false, antialias: false })) {
    throw new Error("This browser has no WebGL, or it is switched off.");
  }
  canvas.addEventListener("webglcontextlost", () => fail("The browser has taken its graphics away."));

  const [runtime, game] = await Promise.all([document.body.dataset.runtime, document.body.dataset.game].map(fetchCounting));
  const module = await WebAssembly.compile(runtime).catch((error) => {
    throw new Error(`Its file player.wasm is damaged, or this browser is too old for it.\n${error.message}`);
  });
  services.game = () => game;
  // gl.js's clock jumps when the computer's is set.
  importObject.env.now = () => (performance.timeOrigin + performance.now()) / 1000;
  add_missing_functions_stabs(module);
  const { exports } = await WebAssembly.instantiate(module, { ...importObject, page: bridge });
  [wasm_exports, wasm_memory] = [exports, exports.memory];
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && fail(error.message));
  exports.wireplay_start();
  if (canvas.onkeydown) adjustInput();
}

start().catch((error) => fail(error.message));
