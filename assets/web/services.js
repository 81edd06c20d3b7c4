// What the runtime can ask of the page. Each function takes a text and bytes, and gives a text, bytes or nothing.

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

// Scripts from the console wait here for the next frame.
const scripts = [];
const ask = (is_replay) => (script) => new Promise((resolve, reject) => {
  scripts.push({ script: typeof script === "string" ? script : JSON.stringify(script), is_replay, resolve, reject });
});
window.wireplay = { replay: ask(true), run: ask(false) };

const services = {
  ...sound,
  ...pictures,
  ...storage,
  fail,
  log: (text) => console.log("%s", text),
  warn: (text) => console.warn("%s", text),
  ended: () => end("ended", "The game has ended.", "", "Play again"),

  started() {
    if (document.body.dataset.state !== "loading") return;
    document.body.dataset.state = "playing";
    element("cover").hidden = true;
    canvas.focus();
  },

  takeScript: () => scripts[0] && JSON.stringify(scripts[0]),
  answerScript(json) {
    const { resolve, reject } = scripts.shift(), answer = JSON.parse(json);
    if (answer.error) reject(new Error(answer.error));
    else resolve(answer);
  },
};

// The other side of this is src/platform/page.rs.
const bridge = (() => {
  const [SOME, NONE, ERROR] = [0, 1, 2];
  let outcome, answer;
  return {
    call(address) {
      const places = new Uint32Array(wasm_memory.buffer, address >>> 0, 6);
      const [name, text, bytes] = [0, 2, 4].map((at) => new Uint8Array(wasm_memory.buffer, places[at], places[at + 1]).slice());
      try {
        answer = services[decoder.decode(name)](decoder.decode(text), bytes);
        outcome = answer == null ? NONE : SOME;
      } catch (error) {
        [outcome, answer] = [ERROR, String(error.message)];
      }
      if (!(answer instanceof Uint8Array)) answer = encoder.encode(answer ?? "");
      return answer.length;
    },
    take(address) {
      new Uint8Array(wasm_memory.buffer).set(answer, address >>> 0);
      return outcome;
    },
  };
})();
