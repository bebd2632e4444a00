// Zoom, pan and full screen, for each diagram that diagrams.js draws.
(() => {
  "use strict";

  const { element } = harnessBase;
  const ZOOM_STEP = 1.25;

  function addControls(view) {
    const figure = view.parentElement;
    const tools = element("div", { className: "harness-diagram-tools" });
    tools.append(
      button("Zoom out", "−", () => zoom(view, 1 / ZOOM_STEP)),
      button("Zoom in", "+", () => zoom(view, ZOOM_STEP)),
      button("Reset zoom", "Reset", () => resetZoom(view)),
      button("Full screen", "Full screen", () => setFullScreen(figure, !isFullScreen(figure))),
    );
    tools.lastChild.ariaPressed = "false";
    view.addEventListener("wheel", (event) => zoomByWheel(view, event), { passive: false });
    figure.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) setFullScreen(figure, false);
    });
    figure.addEventListener("keydown", (event) => {
      if (event.key === "Escape") setFullScreen(figure, false);
    });
    panByDragging(view);
    figure.firstChild.append(tools);
  }

  function button(name, textContent, onclick) {
    return element("button", { type: "button", title: name, ariaLabel: name, textContent, onclick });
  }

  // Keeps one point of the drawing where it is: the pointer's, or the middle of the view.
  function zoom(view, factor, pointer) {
    const svg = view.firstChild;
    const frame = view.getBoundingClientRect();
    const x = pointer?.clientX ?? frame.left + frame.width / 2;
    const y = pointer?.clientY ?? frame.top + frame.height / 2;
    const before = svg.getBoundingClientRect();
    const natural = svg.viewBox.baseVal.width;
    const width = Math.min(
      Math.max(before.width * factor, Math.min(natural, frame.width) / 2),
      natural * 4,
    );
    view.style.height = `${frame.height}px`; // so that the buttons stay under the pointer
    view.style.setProperty("--harness-zoomed", `${width}px`);
    const after = svg.getBoundingClientRect();
    const growth = after.width / before.width;
    view.scrollBy(
      after.left + (x - before.left) * growth - x,
      after.top + (y - before.top) * growth - y,
    );
  }

  function zoomByWheel(view, event) {
    if (!event.ctrlKey && !event.metaKey) return; // a pinch on a trackpad arrives with Ctrl
    event.preventDefault();
    zoom(view, ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 40)), event);
  }

  const resetZoom = (view) => view.removeAttribute("style");

  // Touch and the arrow keys scroll the view by themselves.
  function panByDragging(view) {
    let last;
    view.addEventListener("dragstart", (event) => event.preventDefault());
    view.addEventListener("pointerdown", (event) => (last = event));
    view.addEventListener("pointermove", (event) => {
      if (!last || event.pointerType !== "mouse" || event.buttons !== 1) return;
      const [dx, dy] = [last.clientX - event.clientX, last.clientY - event.clientY];
      if (!view.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < 4) return;
      view.setPointerCapture(event.pointerId); // so a drag that began on a link does not follow it
      view.scrollBy(dx, dy);
      last = event;
    });
  }

  const isFullScreen = (figure) => figure.classList.contains("harness-diagram-full");

  // The class alone fills the window, for browsers that refuse full screen, as iPhones do.
  function setFullScreen(figure, on) {
    resetZoom(figure.querySelector(".harness-diagram-view"));
    const { width } = figure.querySelector("svg").getBoundingClientRect();
    figure.style.setProperty("--harness-in-page", `${width}px`);
    figure.classList.toggle("harness-diagram-full", on);
    figure.querySelector("[aria-pressed]").ariaPressed = String(on);
    if (on) figure.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  document.addEventListener("harness-view", (event) => addControls(event.target));
})();
