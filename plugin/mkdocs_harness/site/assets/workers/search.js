/* Answers Material's search box by scanning the text. Titles and texts are escaped HTML. */
"use strict";

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
const MOST_PAGES = 200;
const MOST_SECTIONS = 8;
const EXACT = 10_000; // more points than all else can give
const TEASER = { before: 80, length: 280 };
const ACCENTED = /[\u00c0-\u024f\u0386-\u03ce\u0401\u0451\u1e00-\u1eff]/g; // Latin, Greek, and Russian's yo
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

let pages = [];

const decode = (html) =>
  html.replace(/&(?:#(\d+)|[a-z]+|#x27);/g, (entity, number) =>
    number ? String.fromCodePoint(number) : (ENTITIES[entity] ?? entity));

const encode = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// Lower case and without accents. The length stays, so a place in one is a place in the other.
const fold = (text) =>
  text.replace(ACCENTED, (letter) => letter.normalize("NFD")[0]).toLowerCase().replaceAll("ı", "i");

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

// A word, or words in quotes, which must stand together and as they are.
function termsOf(query) {
  const found = fold(query).matchAll(/["“”„«»]([^"“”„«»]*)["“”„«»]?|[^\s"“”„«»]+/g);
  const terms = [...found].map(([word, phrase]) => {
    const exact = (phrase ?? word.replace(/^[@'‘`]+|['’`?,]+$/g, "")).trim().replace(/\s+/g, " ");
    const whole = new RegExp(`(?<![\\p{L}\\p{N}])${literal(exact)}(?![\\p{L}\\p{N}])`, "u");
    // "keep it" is not in "keep its". Only Latin letters bound it: some scripts have no spaces.
    const bounded = phrase && new RegExp(`(?<![a-z])${literal(exact)}(?![a-z])`);
    const loose = phrase ? exact : stem(exact);
    // A stem starts a word: "signing" is not in "design".
    return { exact, whole, bounded, loose, starting: new RegExp(`(?<![a-z])${literal(loose)}`) };
  });
  return terms.filter((term) => term.exact);
}

// 3 for the word itself, 2 for a part of a word, 1 for its stem.
function closeness(text, { exact, whole, loose, starting }) {
  if (!text.includes(loose)) return 0;
  return text.includes(exact) ? 2 + whole.test(text) : Number(starting.test(text));
}

function score(section, terms, isPageTitle) {
  const [title, text] = section.folded;
  const near = terms.map((term) => [closeness(title, term), closeness(text, term)]);
  let points = 0;
  for (const [at, [inTitle, inText]] of near.entries()) {
    const share = terms[at].exact.length / (title.length || 1);
    points += inTitle * (isPageTitle ? 70 : 7) * (1 + share) + inText * (isPageTitle ? 4 : 1);
  }
  const each = near.map((both) => Math.max(...both));
  // Words that stand together beat one word in a heading.
  if (terms.length > 1 && each.every(Boolean)) points += 50;
  if (terms.length > 1 && text.includes(terms.map((term) => term.exact).join(" "))) points += 40;
  // No number of stems outranks what was typed.
  if (each.every((one) => one > 1)) points += EXACT;
  return { section, points };
}

// `@qa` is the agent of that name, before all else that is called so.
function namePoints({ location, folded: [title] }, query) {
  const name = fold(query).trim();
  if (name.startsWith("@") && !/(^|\/)agents\//.test(location)) return 0;
  return [name, name.replace(/^@/, ""), `/${name}`].includes(title) ? 2 * EXACT : 0;
}

// The text as it is written, marked where the pattern matches its folded form.
function marked(text, pattern) {
  let at = 0;
  const parts = fold(text).split(pattern).map(({ length }) => encode(text.slice(at, (at += length))));
  return parts.map((part, i) => (i % 2 ? `<mark>${part}</mark>` : part)).join("");
}

// A folded word with the accents that it first has in some sections, since Material marks by those.
function spelling(word, sections) {
  for (const { title, text, folded } of sections) {
    for (const [i, written] of [title, text].entries()) {
      const at = folded[i].indexOf(word);
      if (at >= 0) return written.slice(at, at + word.length).toLowerCase();
    }
  }
  return word;
}

function shown({ section, points }, terms, page) {
  const words = terms.map(({ exact, loose }) => (section.folded.some((t) => t.includes(exact)) ? exact : loose));
  const pattern = new RegExp(`(${words.map(literal).join("|")})`);
  const start = Math.max(section.folded[1].search(pattern) - TEASER.before, 0);
  const end = start + TEASER.length;
  const teaser = `${start ? "…" : ""}${section.text.slice(start, end)}${end < section.text.length ? "…" : ""}`;
  return {
    location: section.location,
    title: marked(section.title, pattern),
    text: `<p>${marked(teaser, pattern)}</p>`,
    score: points,
    terms: Object.fromEntries(words.map((word) => [spelling(word, [section, ...page]), true])), // to mark on arrival
  };
}

function search(query) {
  const terms = termsOf(query);
  if (!terms.length) return [];
  const holds = (sections, term) =>
    sections.some(({ folded }) => folded.some((t) => closeness(t, term) && (!term.bounded || term.bounded.test(t))));
  return pages
    .filter((sections) => terms.every((term) => holds(sections, term)))
    .map((sections) => {
      const [own, ...others] = sections.map((section, i) => score(section, terms, !i));
      own.points += namePoints(own.section, query);
      const hits = others.filter((hit) => hit.points).sort((a, b) => b.points - a.points);
      // Material takes the first entry for the best, and needs the page's own among them.
      return [own, ...hits.slice(0, MOST_SECTIONS)].sort((a, b) => b.points - a.points);
    })
    .sort((a, b) => b[0].points - a[0].points || b.length - a.length)
    .slice(0, MOST_PAGES)
    .map((hits) => hits.map((hit) => shown(hit, terms, hits.map(({ section }) => section))));
}

addEventListener("message", ({ data: message }) => {
  if (message.type === SETUP) {
    setUp(message.data.docs);
    postMessage({ type: READY });
  } else if (message.type === QUERY) {
    postMessage({ type: RESULT, data: { items: search(message.data) } });
  }
});
