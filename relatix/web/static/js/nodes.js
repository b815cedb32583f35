// How a node looks wherever it appears.

import { h, notice } from "./dom.js";
import { go, symbolHref } from "./routes.js";

const MARKS = new Map(
  Object.entries({
    function: "ƒ",
    method: "m",
    class: "C",
    variable: "v",
    file: "≡",
    import: "↗",
    route: "/",
    service: "S",
    memory: "✎",
    module: "▤",
  }),
);

export function mark(type) {
  const known = MARKS.has(type);
  return h("span.mark", { "data-type": known && type, title: type }, known ? MARKS.get(type) : "•");
}

function nameParts(node) {
  const separator =
    { file: "/", module: "/", import: ":", route: " " }[node.type] ?? (node.path ? "." : ":");
  const start = node.name.replace(/\/\*?$/, "").lastIndexOf(separator) + 1;
  return [node.name.slice(0, start), node.name.slice(start)];
}

/** The last part stands out, and is the last to be cut. */
export function name(node) {
  const [owner, own] = nameParts(node);
  return h("span.name", h("span", owner), h("b", own));
}

/** `path:line`, which loses its start when there is no room. */
export function place(node, line = node.line) {
  const text = !node.path || node.type === "file" ? node.type : node.path;
  return h("span.place", h("bdi", line && node.path ? `${node.path}:${line}` : text));
}

export function summary(node, line) {
  return [
    mark(node.type),
    h("span.lines", name(node), place(node, line)),
    node.test && h("span.tag", "test"),
  ];
}

/** For a narrow card: the last part of the name alone, above its owner and its file's name. */
export function brief(node, line = node.line) {
  const [owner, own] = nameParts(node);
  const file = node.path.slice(node.path.lastIndexOf("/") + 1);
  const where = line && node.path ? `${file}:${line}` : !owner && node.type;
  const detail = [owner.slice(0, -1), where].filter(Boolean).join(" · ");
  return [
    mark(node.type),
    h("span.lines", h("span.name", h("b", own)), h("span.place", h("bdi", detail))),
    node.test && h("span.tag", "test"),
  ];
}

/** On a card of a drawing, a click or Space is `choose`. A double click or Enter goes to the node. */
export function cardActions(node, choose) {
  return {
    // The first click's redraw can replace the card mid-press, and then no second click fires.
    onmousedown: (event) => event.detail === 2 && go(symbolHref(node.id)),
    onclick: (event) => event.detail < 2 && choose(),
    onkeydown: (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      go(symbolHref(node.id));
    },
  };
}

/** What can be told about a node from its id alone. */
export function fromId(id, type = "", line = null) {
  const split = id.indexOf("::");
  if (split < 0) return { id, type, name: id, path: type === "file" ? id : "", line };
  return { id, type, name: id.slice(split + 2), path: id.slice(0, split), line };
}

export function nodeRow(node, { line, aside, url = symbolHref(node.id) } = {}) {
  return h("a.row", { href: url, title: node.id }, summary(node, line), h("span.aside", aside));
}

export function failureView(failure, hrefOf = symbolHref) {
  const rows = failure.candidates?.map((id) => nodeRow(fromId(id), { url: hrefOf(id) })) ?? [];
  const message = rows.length ? failure.message.split("\n")[0] : failure.message;
  const title = failure.status === 503 ? "Indexing" : rows.length ? "Which one?" : "No answer";
  return notice(title, h(rows.length ? "p.quiet" : "p.error", message), rows);
}
