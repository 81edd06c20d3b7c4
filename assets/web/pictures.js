// Gets pictures from the player, by the browser's chooser or a drop, and gives them saved ones.

const pictures = (() => {
  // The runtime's own limits on a chosen picture.
  const MOST_BYTES = 25 << 20, SHORT_SIDE = 2048, LONG_SIDE = 4096;
  let ready, latest;

  // The runtime has no AVIF or BMP decoder here, so the browser turns such a file into a PNG.
  async function asPng(file) {
    const picture = await createImageBitmap(file);
    const sides = [picture.width, picture.height];
    const scale = Math.min(1, SHORT_SIDE / Math.min(...sides), LONG_SIDE / Math.max(...sides));
    const sheet = document.createElement("canvas");
    [sheet.width, sheet.height] = sides.map((side) => Math.max(1, Math.round(side * scale)));
    const pen = sheet.getContext("2d");
    pen.imageSmoothingQuality = "high";
    pen.drawImage(picture, 0, 0, sheet.width, sheet.height);
    return new Promise((resolve) => sheet.toBlob(resolve));
  }

  async function read(file) {
    const isForeign = /^BM|^[^]{4}ftyp[^]*avi[fs]/.test(new TextDecoder("latin1").decode(await file.slice(0, 64).arrayBuffer()));
    const known = isForeign && file.size <= MOST_BYTES ? await asPng(file) : file.slice(0, MOST_BYTES + 1);
    return new Uint8Array(await known.arrayBuffer());
  }

  // Only the file that was chosen last is waited for. One that cannot be read has no picture in it.
  async function receive(file) {
    if (!file) return;
    latest = file;
    const bytes = await read(file).catch(() => new Uint8Array());
    if (latest === file) ready = bytes;
  }

  element("file").onchange = ({ target }) => {
    receive(target.files[0]);
    target.value = "";
  };
  element("choose").onclick = () => {
    element("choose").hidden = true;
    element("file").click();
    canvas.focus();
  };
  // This comes before miniquad's handler, which would read every file whole.
  addEventListener("drop", (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    receive(event.dataTransfer.files[0]);
  }, true);

  return {
    // A browser opens its chooser only just after a click or a key, so at other times a button offers it.
    choosePicture() {
      if (navigator.userActivation?.isActive) element("file").click();
      else element("choose").hidden = false;
    },

    takePicture() {
      const bytes = ready;
      ready = undefined;
      return bytes;
    },

    download(name, png) {
      const link = document.createElement("a");
      link.download = name;
      link.href = URL.createObjectURL(new Blob([png], { type: "image/png" }));
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    },
  };
})();
