// Saves in local storage. The other side of this is src/web/saves.rs.

const storage = (() => {
  // By key: an item's text when it was last listed, and how many texts it has had.
  const listed = new Map();
  let isLeaving = false;

  function stamp(key) {
    const text = localStorage.getItem(key), last = listed.get(key) ?? { stamp: 0 };
    if (last.text !== text) listed.set(key, { text, stamp: last.stamp + 1 });
    return listed.get(key).stamp;
  }

  // The new item goes in first, so that a smaller one makes room for the copy of the old.
  function replace(key, text, copies) {
    const old = localStorage.getItem(key);
    localStorage.setItem(key, text);
    if (old === null || copies.length === 0) return null;
    const copy = copies.find((name) => localStorage.getItem(name) === null) ?? copies.at(-1);
    try {
      localStorage.setItem(copy, old);
    } catch (error) {
      localStorage.setItem(key, old);
      throw error;
    }
    return copy;
  }

  const CAUSES = {
    QuotaExceededError: "the browser has no more room for this site. Clear the saves of its other games, or save less",
    SecurityError: "the browser does not let this site keep anything. Allow its cookies and site data",
  };

  // A page that is hidden gets no more frames, and may never be shown again. One more writes what is waiting.
  function leave() {
    if (document.body.dataset.state !== "playing") return;
    isLeaving = true;
    wasm_exports.frame();
    isLeaving = false;
  }
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", () => document.hidden && leave());

  return {
    isLeaving: () => (isLeaving ? "" : null),
    stored: (key) => localStorage.getItem(key),
    storedStamps(prefix) {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
      return JSON.stringify(Object.fromEntries(keys.map((key) => [key.slice(prefix.length), stamp(key)])));
    },
    store(order, bytes) {
      const { key, copies } = JSON.parse(order);
      try {
        return replace(key, decoder.decode(bytes), copies);
      } catch (error) {
        throw new Error(CAUSES[error.name] ?? error.message);
      }
    },
  };
})();
