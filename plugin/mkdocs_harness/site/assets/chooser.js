/* Turns the guide's nested list of questions into one question at a time, asked with radio buttons.
   An item is an option's words and an example, then either a question and its list, or a link and a path. */
(() => {
  "use strict";

  const { element, onEachPage, memory } = harnessBase;
  let groups = 0;

  function unfold(hash) {
    const heading = document.getElementById(hash.slice(1));
    const fold = heading?.nextElementSibling?.nextElementSibling;
    if (fold?.matches(".harness-answer")) fold.open = true;
  }

  function outcome(item, path) {
    const list = item.querySelector("ul");
    if (list) return question(item.querySelector("strong").textContent, list, path);
    const [link, place] = ["a", "code"].map((tag) => item.querySelector(tag).cloneNode(true));
    link.addEventListener("click", () => unfold(link.hash));
    return element("p", { className: "harness-chosen" }, element("strong", {}, link), ", in ", place);
  }

  // `path` has the place of each option that was chosen to get here.
  function question(text, list, path) {
    const name = `harness-choice-${groups++}`;
    const options = element("fieldset", {}, element("legend", {}, text));
    const next = element("div");
    const before = memory.get("chooser") ?? [];
    for (const [at, item] of [...list.children].entries()) {
      const choose = () => next.replaceChildren(outcome(item, [...path, at]));
      const radio = element("input", { type: "radio", name, autocomplete: "off" });
      radio.addEventListener("change", () => {
        memory.set("chooser", [...path, at]);
        choose();
      });
      radio.checked = before[path.length] === at;
      if (radio.checked) choose();
      const example = element("small", {}, item.querySelector(".harness-example").textContent.slice(2));
      const words = element("span", {}, item.firstChild.textContent, " ", example);
      options.append(element("label", {}, radio, words));
    }
    return element("div", {}, options, next);
  }

  function findChoosers() {
    for (const chooser of document.querySelectorAll(".harness-chooser:not([data-ready])")) {
      const text = chooser.querySelector("strong").textContent;
      chooser.replaceChildren(question(text, chooser.querySelector("ul"), []));
      chooser.dataset.ready = "";
      unfold(location.hash);
      chooser.setAttribute("aria-live", "polite");
    }
  }

  window.addEventListener("hashchange", () => unfold(location.hash));
  onEachPage(findChoosers);
})();
