// The panel beside a drawing: one node's source, notes and memories.

import { ask } from "./api.js";
import { counted, h, section } from "./dom.js";
import { memoriesAbout } from "./memories.js";
import { mark, name, place } from "./nodes.js";
import { changed, href, symbolHref } from "./routes.js";

/** `marked` are the lines at which the node's source writes a drawn edge. */
export async function nodePanel(id, params, { marked = [], isFocus = false } = {}) {
  const line = Number(params.get("line")) || marked[0] || 0;
  const [source, memories] = await Promise.all([
    ask("source", { symbol: id, line }),
    memoriesAbout(id),
  ]);
  const { node, notes } = source;
  return h(
    "aside.panel",
    h(
      "header",
      h(".row", { title: node.id }, mark(node.type), h("h1.lines", name(node), place(node))),
      h(
        ".actions",
        !isFocus && h("a.button.primary", { href: symbolHref(id) }, "Centre here"),
        node.type === "service" &&
          node.path &&
          h("a.button", { href: href("map", { path: node.path }) }, "Map"),
        h("a.button", { href: href("paths", { from: id }) }, "Paths from"),
        h("a.button", { href: href("paths", { to: id }) }, "Paths to"),
        h("a.button", { href: href("tools", { tool: "impact", symbols: id }) }, "Impact"),
        h("a.button", { href: href("memory", { about: id }) }, "Memories"),
      ),
    ),
    h(
      ".scroll",
      {
        "data-key": `source ${id} ${line}`,
        tabindex: 0,
        "data-mount": true,
        onmount: centreMarked,
      },
      section("Memories", memories),
      section("Notes", Object.keys(notes).length > 0 && facts(notes)),
      listing(source, marked),
    ),
  );
}

export function facts(values) {
  return h(
    "dl.facts",
    Object.entries(values).map(([key, value]) => [h("dt", key), h("dd", value)]),
  );
}

function listing({ lines, before, after }, marked) {
  if (!lines.length) return h("p.quiet.padded", "This node has no source in the project.");
  const more = (count, line, side) =>
    count > 0 && h("a.more", { href: changed({ line }) }, `${counted(count, "line")} ${side}`);
  const rows = lines.map(([number, runs]) =>
    h(
      ".line",
      { "data-number": number, is: { marked: marked.includes(number) } },
      h(
        "code",
        runs.map(([kind, text]) => (kind ? h(`span.${kind}`, text) : text)),
      ),
    ),
  );
  return h(
    ".source",
    more(before, lines[0][0], "above"),
    rows,
    more(after, lines.at(-1)[0], "below"),
  );
}

function centreMarked({ target }) {
  const line = target.querySelector(".marked");
  if (line && line.offsetTop > target.clientHeight - 60) {
    target.scrollTop = line.offsetTop - target.clientHeight / 2;
  }
}
