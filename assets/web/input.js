// Gamepads, fullscreen, and the browser's other events.

// The other side of this is src/platform/gamepads/browser.rs.
services.gamepads = () => {
  const pads = [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad?.connected);
  const values = pads.flatMap(({ buttons, axes, mapping }) => [
    ...Array.from({ length: 16 }, (_, at) => buttons[at]?.value || +!!buttons[at]?.pressed),
    // Beyond the first two, an unknown pad's axes may be triggers, which rest at one end.
    ...Array.from({ length: 4 }, (_, at) => ((at < 2 || mapping === "standard") && axes[at]) || 0),
  ]);
  return Uint8Array.from(values, (value) => Math.round(value * 100));
};

// A browser fills the screen only just after a key or a click, so a wish may wait for the next one.
let wantsFullscreen = false;
function applyFullscreen() {
  if (wantsFullscreen === !!document.fullscreenElement) return;
  if (!wantsFullscreen) document.exitFullscreen().catch(() => {});
  else if (navigator.userActivation?.isActive ?? true) canvas.parentElement.requestFullscreen().catch(() => {});
}
services.isFullscreen = () => (wantsFullscreen ? "on" : "");
services.setFullscreen = (on) => {
  wantsFullscreen = !!on && !!document.fullscreenEnabled;
  applyFullscreen();
};
document.addEventListener("fullscreenchange", () => (wantsFullscreen = !!document.fullscreenElement));
for (const type of ["keyup", "pointerup"]) canvas.addEventListener(type, applyFullscreen);

// Mends what miniquad's gl.js does with events, once it has started to listen.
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
  canvas.addEventListener("focus", () => exports.focus(true));

  element("fullscreen").hidden = !document.fullscreenEnabled;
  element("fullscreen").onclick = () => {
    services.setFullscreen("on");
    canvas.focus();
  };
  new ResizeObserver(() => onresize()).observe(canvas);
}
