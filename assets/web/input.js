// Mends what miniquad's gl.js does with the browser's events, once it has started to listen.

function adjustInput() {
  // A drag may end outside the canvas.
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus();
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  // gl.js types a space, a quote or a slash by the key's place, whatever the layout and Shift say.
  // It also does not say whether Cmd or Meta is held.
  const keyDown = canvas.onkeydown, exports = wasm_exports;
  let meta = 0;
  const key_down = (code, modifiers, isRepeat) => exports.key_down(code, modifiers | meta, isRepeat);
  wasm_exports = { ...exports, key_down, key_press() {} };
  canvas.onkeypress = null;
  canvas.onkeydown = (event) => {
    meta = event.metaKey ? SAPP_MODIFIER_SUPER : 0;
    keyDown(event);
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    if (!isShortcut && [...event.key].length === 1) exports.key_press(event.key.codePointAt(0));
  };
  // Keys that are released elsewhere in the page would stay held.
  canvas.addEventListener("blur", () => exports.focus(false));

  element("fullscreen").hidden = !document.fullscreenEnabled;
  element("fullscreen").onclick = () => {
    canvas.parentElement.requestFullscreen();
    canvas.focus();
  };
  new ResizeObserver(() => onresize()).observe(canvas);
}
