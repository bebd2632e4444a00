// Filters and sorts long lists:
//   <div class="harness-table" data-filter data-sort> round a plain table
//   <div class="harness-filter"> round `.harness-item`s, each with an optional `data-facet`
(() => {
  "use strict";

  const { element, onEachPage, memory } = harnessBase;
  const FEW = 8; // This many need no filter box.
  const MANY = 500; // Laying out more on each keystroke is slow, so the rest wait for a button.
  const TOP = 20; // Of a chart, which is sorted by size.
  const PHONE = matchMedia("(max-width: 44em)");
  const CARDS = ".harness-index, .harness-security, .harness-acts, .harness-tiers";
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  const button = (textContent) => element("button", { type: "button", textContent });

  const fold = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");

  // A text that was cut short has the whole of itself as its title.
  function textOf(item) {
    const wholes = [...item.querySelectorAll(".harness-brief")].map((one) => one.title);
    return fold([item.textContent, ...wholes].join(" "));
  }

  // Adds the controls, and returns the function that shows `items` again after they are reordered.
  function addFilter(container, items, name) {
    const texts = new Map(items.map((item) => [item, textOf(item)]));
    const facets = new Set(items.map((item) => item.dataset.facet).filter(Boolean));
    const most = container.matches(".harness-chart") ? TOP : MANY;
    const before = memory.get(`filter ${name}`) ?? { typed: "", chosen: [], limit: most };
    const chosen = new Set(before.chosen.filter((facet) => facets.has(facet)));
    const box = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
    Object.assign(box, { autocomplete: "off", value: items.length > FEW ? before.typed : "" });
    const count = element("span", { className: "harness-count", role: "status" });
    const more = Object.assign(button(""), { className: "harness-more" });
    let { limit } = before;

    function update() {
      const words = fold(box.value).split(/\s+/);
      let found = 0;
      for (const item of items) {
        const matches =
          (!chosen.size || chosen.has(item.dataset.facet)) &&
          words.every((word) => texts.get(item).includes(word));
        item.toggleAttribute("hidden", !matches || ++found > limit);
      }
      count.textContent =
        found === items.length ? `${found} listed` : `${found} of ${items.length}`;
      more.textContent = `Show all ${found}`;
      more.hidden = found <= limit;
      memory.set(`filter ${name}`, { typed: box.value, chosen: [...chosen], limit });
    }

    function facetButton(facet) {
      const toggle = Object.assign(button(facet), { ariaPressed: String(chosen.has(facet)) });
      toggle.onclick = () => {
        if (!chosen.delete(facet)) chosen.add(facet);
        toggle.ariaPressed = String(chosen.has(facet));
        update();
      };
      return toggle;
    }

    box.oninput = update;
    more.onclick = () => {
      limit = items.length;
      update();
    };
    const controls = element("div", { className: "harness-controls" });
    if (items.length > FEW) controls.append(box);
    if (facets.size > 1) controls.append(...[...facets].map(facetButton));
    if (controls.childElementCount) {
      controls.append(count);
      container.prepend(controls);
      container.append(more);
    }
    update();
    return update;
  }

  const sortKey = (cell) => (cell?.textContent ?? "").trim().replace(/(\d),(?=\d{3})/g, "$1");

  function addSorting(table, rows, name, onSorted) {
    const [column, direction] = memory.get(`sort ${name}`) ?? [];
    const headers = [...(table.tHead?.rows[0].cells ?? [])];
    for (const header of headers.filter((cell) => cell.textContent.trim())) {
      // A header that is a link stays one, with the button beside it.
      const sorter = element("button", { type: "button", className: "harness-sorter" });
      if (header.querySelector("a")) sorter.ariaLabel = `Sort by ${header.textContent}`;
      else sorter.append(...header.childNodes);
      header.append(sorter);
      const sort = (sign) => {
        for (const other of headers) other.removeAttribute("aria-sort");
        header.ariaSort = sign > 0 ? "ascending" : "descending";
        const keys = new Map(rows.map((row) => [row, sortKey(row.cells[header.cellIndex])]));
        rows.sort((a, b) => sign * collator.compare(keys.get(a), keys.get(b)));
        table.tBodies[0].replaceChildren(); // at once: taking rows out one by one is quadratic
        table.tBodies[0].append(...rows);
        memory.set(`sort ${name}`, [header.cellIndex, sign]);
        onSorted?.();
      };
      sorter.onclick = () => sort(header.ariaSort === "ascending" ? -1 : 1);
      if (header.cellIndex === column) sort(direction);
    }
  }

  function setUp(container, name) {
    if ("ready" in container.dataset) return;
    container.dataset.ready = "";
    if (container.matches(".harness-filter")) {
      addFilter(container, [...container.querySelectorAll(".harness-item")], name);
      return;
    }
    const table = container.querySelector("table");
    const rows = [...(table?.tBodies[0]?.rows ?? [])];
    const update = "filter" in container.dataset ? addFilter(container, rows, name) : undefined;
    if ("sort" in container.dataset && rows.length > 1) addSorting(table, rows, name, update);
  }

  // On a phone a row becomes a card, in which each cell needs its column's name.
  function nameCells(table) {
    const names = [...(table.tHead?.rows[0].cells ?? [])].map((cell) => cell.textContent.trim());
    for (const cell of table.querySelectorAll("td")) cell.dataset.column = names[cell.cellIndex];
  }

  // So does any other of our tables that would scroll. The matrix is read down its columns.
  function stackWideTables() {
    if (!PHONE.matches) return;
    const ours = ".harness-page table:not(:is(.harness-prose, .harness-matrix) *)";
    const isWide = (table) => table.offsetWidth > table.closest(".harness-page").clientWidth + 2;
    for (const table of [...document.querySelectorAll(ours)].filter(isWide)) {
      nameCells(table);
      table.dataset.stacked = "";
    }
  }

  function findLists() {
    document.querySelectorAll(`:is(${CARDS}) table`).forEach(nameCells);
    document.querySelectorAll(".harness-table, .harness-filter").forEach(setUp);
    stackWideTables();
  }

  PHONE.addEventListener("change", stackWideTables);
  onEachPage(findLists);
})();
