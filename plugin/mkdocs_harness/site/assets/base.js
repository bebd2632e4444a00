// What the other scripts share. They are joined by name, so this one comes first.
window.harnessBase = (() => {
  "use strict";

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Once the page is read, and again for each that Material's instant navigation puts in its place.
  function onEachPage(setUp) {
    const start = () => {
      window.document$?.subscribe(setUp);
      setUp();
    };
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
    else start();
  }

  // What the reader typed or chose on a page, for when they come Back to it.
  const key = () => `harness ${location.pathname}`;

  function read() {
    try {
      return JSON.parse(sessionStorage.getItem(key())) ?? {};
    } catch {
      return {}; // a browser may refuse storage
    }
  }

  function write(values) {
    try {
      sessionStorage.setItem(key(), JSON.stringify(values));
    } catch {}
  }

  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") write({});
  const memory = {
    get: (name) => read()[name],
    set: (name, value) => write({ ...read(), [name]: value }),
  };

  return { element, onEachPage, memory };
})();
