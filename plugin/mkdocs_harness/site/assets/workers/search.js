/* Answers Material's search box by scanning the text. Titles and texts are escaped HTML. */
"use strict";

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
const MOST_PAGES = 200;
const MOST_SECTIONS = 8;
const TEASER = { before: 80, length: 280 };
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

let pages = [];

const decode = (html) =>
  html.replace(/&(?:#(\d+)|[a-z]+|#x27);/g, (entity, number) =>
    number ? String.fromCodePoint(number) : (ENTITIES[entity] ?? entity));

const encode = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// Lower case, with the same length, so that a place in one is a place in the other.
const fold = (text) => text.replaceAll("İ", "i").toLowerCase();

// "failed" should find "failure" too, and "reviewing" "review". Four letters at least are kept.
const stem = (word) => word.replace(/^([a-z]{4,}?)(?:ures?|ing|ed|(?<!s)s)$/, "$1");

function setUp(docs) {
  const byPage = new Map();
  for (const doc of docs) {
    const [title, text] = [doc.title, doc.text].map((html) => decode(html).replaceAll("\u200b", ""));
    const url = doc.location.split("#")[0];
    if (!byPage.has(url)) byPage.set(url, []);
    byPage.get(url).push({ location: doc.location, title, text, folded: [fold(title), fold(text)] });
  }
  pages = [...byPage.values()];
}

function score(section, typed, isPageTitle) {
  const [title, text] = section.folded;
  let total = 0;
  for (const word of typed.flatMap((whole) => [whole, stem(whole)])) {
    if (title.includes(word)) total += (isPageTitle ? 100 : 10) * (1 + word.length / title.length);
    if (text.includes(word)) total += isPageTitle ? 5 : 1;
  }
  if (typed.length < 2) return total;
  // Words that stand together beat one word in a heading.
  if (typed.map(stem).every((word) => title.includes(word) || text.includes(word))) total += 50;
  return text.includes(typed.join(" ")) ? total + 40 : total;
}

function marked(text, pattern) {
  return text.split(pattern).map((part, i) => (i % 2 ? `<mark>${encode(part)}</mark>` : encode(part))).join("");
}

function shown({ section, points }, words, pattern) {
  const start = Math.max(section.text.search(pattern) - TEASER.before, 0);
  const end = start + TEASER.length;
  const teaser = `${start ? "…" : ""}${section.text.slice(start, end)}${end < section.text.length ? "…" : ""}`;
  return {
    location: section.location,
    title: marked(section.title, pattern),
    text: `<p>${marked(teaser, pattern)}</p>`,
    score: points,
    terms: Object.fromEntries(words.map((word) => [word, true])),
  };
}

function search(query) {
  const typed = fold(query).split(/\s+/).filter(Boolean);
  const words = typed.map(stem);
  if (!words.length) return [];
  const pattern = new RegExp(`(${words.map((w) => w.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  const holds = (sections, word) => sections.some(({ folded }) => folded.some((t) => t.includes(word)));
  return pages
    .filter((sections) => words.every((word) => holds(sections, word)))
    .map((sections) => {
      const [own, ...others] = sections.map((section, i) => ({ section, points: score(section, typed, !i) }));
      const hits = others.filter((hit) => hit.points).sort((a, b) => b.points - a.points);
      // Material takes the first entry for the best, and needs the page's own among them.
      return [own, ...hits.slice(0, MOST_SECTIONS)].sort((a, b) => b.points - a.points);
    })
    .sort((a, b) => b[0].points - a[0].points || b.length - a.length)
    .slice(0, MOST_PAGES)
    .map((hits) => hits.map((hit) => shown(hit, words, pattern)));
}

addEventListener("message", ({ data: message }) => {
  if (message.type === SETUP) {
    setUp(message.data.docs);
    postMessage({ type: READY });
  } else if (message.type === QUERY) {
    postMessage({ type: RESULT, data: { items: search(message.data) } });
  }
});
