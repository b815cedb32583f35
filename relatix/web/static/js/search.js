// A box that searches as you type.

import { ask } from "./api.js";
import { h, replace } from "./dom.js";
import { summary } from "./nodes.js";

const RESULTS = 12;

let boxes = 0;

export function searchBox({ placeholder, value = "", shortcut, onPick }) {
  const id = `results-${++boxes}`;
  const list = h(".results", { id, role: "listbox", hidden: true });
  const input = h("input", {
    type: "search",
    role: "combobox",
    "aria-controls": id,
    "aria-expanded": "false",
    "aria-label": placeholder,
    "data-key": placeholder,
    autocomplete: "off",
    spellcheck: "false",
    placeholder,
    value,
    oninput: () => (searching ??= search().finally(() => (searching = null))),
    onkeydown: onKey,
    onblur: () => show([]),
  });
  let hits = [];
  let active = 0;
  let searching = null;

  // One question at a time: what is typed meanwhile is asked when its answer arrives.
  async function search() {
    for (let query; query !== input.value;) {
      query = input.value;
      if (!query.trim()) return show([]);
      if (list.hidden) show([], "Searching…");
      try {
        const { results } = await ask("search", { query, limit: RESULTS });
        if (document.activeElement === input) show(results.rows, "Nothing matches.");
      } catch (failure) {
        show([], failure.message);
      }
    }
  }

  function show(rows, otherwise) {
    hits = rows;
    replace(list, rows.length ? rows.map(option) : otherwise && h("p.quiet", otherwise));
    list.hidden = !list.hasChildNodes();
    input.ariaExpanded = String(!list.hidden);
    activate(0);
  }

  function option(hit, index) {
    const onmousedown = (event) => {
      event.preventDefault();
      pick(hit.id);
    };
    const attributes = { id: `${id}-${index}`, role: "option", title: hit.id, onmousedown };
    return h(".row", attributes, summary(hit), h("span.aside", hit.summary));
  }

  function activate(index) {
    active = (index + hits.length) % hits.length;
    hits.forEach((_, at) => (list.children[at].ariaSelected = String(at === active)));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function pick(picked) {
    input.value = shortcut ? "" : picked;
    input.blur();
    onPick(picked);
  }

  async function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      activate(active + step);
    } else if (event.key === "Escape") {
      input.blur();
    } else if (event.key === "Enter" && input.value.trim()) {
      await searching;
      pick(hits[active]?.id ?? input.value);
    }
  }

  return h(".search", input, shortcut && h("kbd", shortcut), list);
}
