// Plays the samples that the runtime mixes, each block straight after the last.

const sound = (() => {
  const RATE = 48000;
  const SMALLEST_BLOCK = 768;
  let context, volume;
  // In frames: where the block that was last asked for starts and ends.
  let blockStart = 0, blockEnd = 0;
  // In seconds: how far ahead to mix, which grows while frames are slow.
  let lead = 0.07, lastAsked = 0;

  // Browsers keep a page silent until its player has done something.
  function wake() {
    if (context && context.state !== "running") context.resume();
  }
  for (const type of ["keydown", "pointerdown", "pointerup"]) addEventListener(type, wake, true);

  function open() {
    context = new AudioContext({ sampleRate: RATE });
    volume = context.createGain();
    volume.connect(context.destination);
    element("mute").hidden = false;
    element("mute").onclick = () => {
      const mutes = element("mute").textContent === "Mute";
      volume.gain.value = mutes ? 0 : 1;
      element("mute").textContent = mutes ? "Unmute" : "Mute";
      canvas.focus();
    };
  }

  return {
    // How many frames to mix now. Time passes even while the page must be silent, so no sound comes late.
    soundWanted() {
      if (!context) open();
      const seconds = performance.now() / 1000;
      lead = Math.min(0.25, Math.max(0.07, lead * 0.99, lastAsked && 2 * (seconds - lastAsked)));
      lastAsked = seconds;
      const now = Math.ceil((context.state === "running" ? context.currentTime : seconds) * RATE);
      if (blockEnd < now || blockEnd > now + RATE / 2) blockEnd = now + SMALLEST_BLOCK;
      const wanted = Math.round(now + lead * RATE - blockEnd);
      if (wanted < SMALLEST_BLOCK) return;
      [blockStart, blockEnd] = [blockEnd, blockEnd + wanted];
      return String(wanted);
    },

    // The left channel comes first, and then the right.
    playSound(_, bytes) {
      if (context.state !== "running") return;
      const samples = new Float32Array(bytes.buffer), length = samples.length / 2;
      const buffer = context.createBuffer(2, length, RATE);
      for (const side of [0, 1]) buffer.copyToChannel(samples.subarray(side * length, (side + 1) * length), side);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(volume);
      source.start(blockStart / RATE);
    },
  };
})();
