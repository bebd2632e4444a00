// Draws each `.harness-diagram` (see site/diagrams/diagram.py) with the Mermaid beside this file.
// A plain script rather than a module, so that it also works from file://.
(() => {
  "use strict";

  const { element, onEachPage } = harnessBase;
  const MERMAID_URL = new URL("vendor/mermaid.min.js", document.currentScript.src).href;
  const SVG = "http://www.w3.org/2000/svg";
  const SMALLEST_SCALE = 0.75; // Below this, text is hard to read: show the outline instead.

  const PHONE = 480; // Up to this width, the outline is shorter than a drawing that was turned.
  const FRAMES = { opt: "maybe", alt: "either", par: "at once" };

  const SETTINGS = {
    startOnLoad: false,
    securityLevel: "strict",
    // What a diagram's directives and frontmatter may not set.
    secure: ["theme", "themeCSS", "themeVariables", "fontFamily", "altFontFamily", "darkMode"],
    flowchart: { wrappingWidth: 220 },
  };
  // Our own labels arrive wrapped, and our colours come from diagrams.css.
  const COMPACT = {
    theme: "classic", // the smallest boxes
    themeVariables: { fontSize: "14px" },
    flowchart: {
      wrappingWidth: 900,
      minNodeWidth: 60,
      padding: 12,
      nodeSpacing: 18,
      rankSpacing: 40,
    },
    sequence: { width: 90, height: 44, actorMargin: 16, diagramMarginX: 8, boxMargin: 8 },
  };

  // Mermaid

  let loading;

  // In a frame of its own, our Mermaid and the site's never share a global, a setting or a diagram.
  function loadMermaid() {
    loading ??= new Promise((resolve, reject) => {
      const frame = document.body.appendChild(element("iframe", { hidden: true }));
      const script = element("script", { src: MERMAID_URL, charset: "utf-8" });
      script.onerror = () => reject(new Error(`${MERMAID_URL} could not be loaded.`));
      script.onload = () => {
        frame.contentWindow.mermaid.initialize(SETTINGS);
        resolve(frame.contentWindow.mermaid);
      };
      frame.contentDocument.head.append(script);
    });
    return loading;
  }

  let drawings = 0;

  async function render(figure) {
    const mermaid = await loadMermaid();
    const config = isWritten(figure) ? { theme: isDark(figure) ? "dark" : "default" } : COMPACT;
    const layOut = (source) => mermaid.render(`harness-drawing-${drawings++}`, source, { config });
    const source = sourceOf(figure);
    let drawing = await layOut(source);
    // A long chain reads better down the page than shrunk.
    const mayTurn = !isWritten(figure) && figure.clientWidth > PHONE;
    if (mayTurn && !fits(figure, drawing.width) && source.startsWith("flowchart LR")) {
      const turned = await layOut(source.replace("LR", "TB"));
      if (fits(figure, turned.width)) drawing = turned;
    }
    // A parsed document loads and runs nothing until its nodes join the page.
    return disarm(new DOMParser().parseFromString(drawing.svg, "text/html").querySelector("svg"));
  }

  const fits = (figure, width) => width * SMALLEST_SCALE <= figure.clientWidth - 20;
  const sourceOf = (figure) => figure.querySelector(".harness-diagram-source").textContent;
  const isWritten = (figure) => "written" in figure.dataset;

  function isDark(figure) {
    const [red, green, blue] = getComputedStyle(figure)
      .color.match(/[\d.]+/g)
      .map(Number);
    return red + green + blue > 384; // light text
  }

  // A prompt's diagram comes from a stranger, so keep only shapes and text, whatever Mermaid allows.

  const SHAPES = new Set(
    `svg g defs symbol use marker clipPath mask pattern linearGradient radialGradient stop filter
     feDropShadow path rect circle ellipse line polyline polygon text tspan textPath title desc`.split(
      /\s+/,
    ),
  );
  const FETCHES = /\\|(?:url|src|image|image-set)\((?!["']?#)/i;

  function disarm(svg) {
    for (const link of svg.querySelectorAll("a")) link.replaceWith(...link.childNodes);
    for (const node of [svg, ...svg.querySelectorAll("*")]) {
      if (!SHAPES.has(node.localName)) node.remove();
      for (const { name, value } of [...node.attributes]) {
        const leaves = name.endsWith("href") && !value.startsWith("#");
        if (leaves || name.startsWith("on") || FETCHES.test(value)) node.removeAttribute(name);
      }
    }
    svg.removeAttribute("class"); // `mermaid` would make the site's own Mermaid draw it again
    return svg;
  }

  // Colours and links, which our Mermaid source leaves out

  function decorate(figure, svg) {
    const roles = JSON.parse(figure.dataset.roles);
    const anchors = new Map(
      [...figure.querySelectorAll("a[data-node]")].map((a) => [a.dataset.node, a]),
    );
    for (const node of svg.querySelectorAll(".node, .cluster, .actor-top, .actor-bottom")) {
      const { id } = node.dataset;
      if (roles[id]) node.classList.add(`harness-role-${roles[id]}`);
      if (anchors.has(id)) link(node, anchors.get(id));
    }
    // Mermaid has one broken line for messages, and we need two.
    const arrows = sourceOf(figure).match(/^n\d+(->>|-->>|--\))/gm) ?? [];
    svg.querySelectorAll(".message").forEach((message, index) => {
      message.classList.toggle("harness-unknown", arrows[index].endsWith(")"));
    });
    for (const text of svg.querySelectorAll(".labelText"))
      text.textContent = FRAMES[text.textContent] ?? text.textContent;
    if (!sourceOf(figure).includes("->")) alignFrames([...svg.querySelectorAll(".cluster > rect")]);
    svg.setAttribute("role", "group"); // an image would hide its links from screen readers
  }

  // Frames that only stand one above another read as layers when they are equally wide.
  function alignFrames(frames) {
    const widest = Math.max(...frames.map((frame) => frame.width.baseVal.value));
    for (const { x, width } of frames) {
      x.baseVal.value -= (widest - width.baseVal.value) / 2;
      width.baseVal.value = widest;
    }
  }

  function hiddenSpace() {
    const space = document.createElementNS(SVG, "tspan");
    space.style.fontSize = "0";
    space.append(" ");
    return space;
  }

  function link(node, anchor) {
    const rows = [...node.querySelectorAll("text:not(:has(tspan)), tspan:not(:has(tspan))")];
    const a = document.createElementNS(SVG, "a");
    a.setAttribute("href", anchor.href);
    a.setAttribute("aria-label", rows.map((row) => row.textContent).join(" "));
    for (const row of rows.slice(0, -1)) row.append(hiddenSpace()); // or the rows read as one word
    if (node.matches(".actor-bottom")) a.setAttribute("tabindex", "-1");
    a.append(...(node.matches(".cluster") ? node.querySelectorAll("text") : node.childNodes));
    node.append(a);
    // Material's instant navigation follows only HTML links.
    a.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      anchor.click();
    });
  }

  // When to draw

  const waiting = new Set();

  async function draw(figure) {
    try {
      const svg = await render(figure);
      if (isWritten(figure)) svg.setAttribute("aria-label", figure.ariaLabel);
      else decorate(figure, svg);
      const { width, height } = svg.viewBox.baseVal;
      svg.style.removeProperty("max-width");
      svg.style.setProperty("--harness-width", `${width}px`);
      svg.style.setProperty("--harness-ratio", width / height);
      (figure.querySelector(".harness-diagram-view") ?? addView(figure)).replaceChildren(svg);
      figure.dataset.state = "drawn";
      chooseLayout(figure);
      sizes.observe(figure);
      figure.dataset.dark = isDark(figure);
    } catch (error) {
      const textContent = `This diagram could not be drawn. ${error.message.split("\n")[0]}`;
      figure.firstChild.after(element("p", { className: "harness-diagram-error", textContent }));
      figure.dataset.state = "failed";
    }
  }

  function chooseLayout(figure) {
    const { width } = figure.querySelector("svg").viewBox.baseVal;
    figure.classList.toggle("harness-narrow", !isWritten(figure) && !fits(figure, width));
  }

  // In the next frame, since the choice changes the height that is being observed.
  const sizes = new ResizeObserver((entries) =>
    requestAnimationFrame(() => entries.forEach((entry) => chooseLayout(entry.target))),
  );

  function addView(figure) {
    const view = element("div", { className: "harness-diagram-view", tabIndex: 0 });
    figure.firstChild.after(view);
    view.dispatchEvent(new Event("harness-view", { bubbles: true })); // for zoom.js
    return view;
  }

  async function drawIfWaiting(figure) {
    nearby.unobserve(figure);
    if (waiting.delete(figure) && figure.isConnected) await draw(figure);
  }

  // This also fires when a folded <details> or a tab opens.
  const nearby = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && drawIfWaiting(entry.target)),
    { rootMargin: "600px" },
  );

  async function drawTheRestWhenIdle() {
    for (const figure of waiting) {
      await new Promise((resolve) => (window.requestIdleCallback ?? setTimeout)(resolve));
      await drawIfWaiting(figure);
    }
  }

  function findDiagrams() {
    for (const figure of document.querySelectorAll(".harness-diagram:not([data-state])")) {
      figure.dataset.state = "waiting";
      waiting.add(figure);
      nearby.observe(figure);
    }
    if (waiting.size) loadMermaid().then(drawTheRestWhenIdle, drawTheRestWhenIdle);
  }

  // Ours follow the scheme through CSS; a prompt's own take Mermaid's theme, so are drawn again.
  function followScheme() {
    for (const figure of document.querySelectorAll(".harness-diagram[data-written][data-dark]")) {
      if (figure.dataset.dark !== String(isDark(figure))) draw(figure);
    }
  }

  const schemes = new MutationObserver(followScheme);
  window.addEventListener("beforeprint", () => waiting.forEach(drawIfWaiting));
  onEachPage(() => {
    for (const node of [document.documentElement, document.body])
      schemes.observe(node, { attributes: true });
    findDiagrams();
  });
})();
