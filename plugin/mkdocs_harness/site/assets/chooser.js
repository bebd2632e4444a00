/* Turns the guide's nested list of questions into one question at a time, asked with radio buttons.
   An item is an option's words and a colon, then either a question and its list, or a link and a path. */
(() => {
  "use strict";

  let groups = 0;

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function outcome(item) {
    const list = item.querySelector("ul");
    if (list) return question(item.querySelector("strong").textContent, list);
    const [link, path] = ["a", "code"].map((tag) => item.querySelector(tag).cloneNode(true));
    const answer = element("p", element("strong", link), ", in ", path);
    answer.className = "harness-chosen";
    return answer;
  }

  function question(text, list) {
    const name = `harness-choice-${groups++}`;
    const options = element("fieldset", element("legend", text));
    const next = element("div");
    for (const item of list.children) {
      const radio = Object.assign(element("input"), { type: "radio", name });
      radio.addEventListener("change", () => next.replaceChildren(outcome(item)));
      const words = item.firstChild.textContent.trim().slice(0, -1);
      options.append(element("label", radio, words));
    }
    return element("div", options, next);
  }

  function findChoosers() {
    for (const chooser of document.querySelectorAll(".harness-chooser:not([data-ready])")) {
      const text = chooser.querySelector("strong").textContent;
      chooser.replaceChildren(question(text, chooser.querySelector("ul")));
      chooser.dataset.ready = "";
      chooser.setAttribute("aria-live", "polite");
    }
  }

  function start() {
    window.document$?.subscribe(findChoosers); // Material's instant navigation
    findChoosers();
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
