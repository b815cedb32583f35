// The paths from one node to another, merged, or where the chain breaks off.

import { ask } from "../api.js";
import { diagram, legendOf } from "../diagram.js";
import { counted, h, notice, section as part } from "../dom.js";
import { layOut } from "../layers.js";
import { cardActions, failureView, nodeRow, summary } from "../nodes.js";
import { nodePanel } from "../panel.js";
import { changed, go, href } from "../routes.js";
import { searchBox } from "../search.js";

export const section = "explore";

const CARD = { width: 280, height: 44 };
const MORE_PATHS = 12;

export async function render(params) {
  const [from, to] = [params.get("from") ?? "", params.get("to") ?? ""];
  const box = (end, placeholder) =>
    searchBox({
      placeholder,
      value: params.get(end) ?? "",
      onPick: (id) => go(href("paths", { from, to, [end]: id })),
    });
  const swap = { href: href("paths", { from: to, to: from }), "aria-label": "Swap the ends" };
  const bar = h(".bar", box("from", "From"), h("a.button", swap, "⇄"), box("to", "To"));
  const page = (stage, panel) =>
    h(".split", { "data-title": "Paths" }, h(".stage", bar, stage), panel);
  if (!from || !to)
    return page(
      notice(
        "Choose both ends",
        h("p", "Paths follow calls, references and overrides, or imports between files."),
      ),
    );

  // Each end is looked up alone, so that a list of candidates replaces the right one.
  for (const [end, symbol] of Object.entries({ from, to })) {
    const failure = await ask("source", { symbol, line: 0 }).then(
      () => null,
      (error) => error,
    );
    if (failure?.status === 400) return page(failureView(failure, (id) => changed({ [end]: id })));
  }
  const found = await ask("flow", { from, to, limit: params.has("more") ? MORE_PATHS : null });
  if (found.broken) return page(brokenChain(found));

  bar.append(h("span.quiet", counted(found.paths.length, "path")));
  if (found.stopped && !params.has("more")) {
    bar.append(h("a.button", { href: changed({ more: "1" }) }, "More"));
  }
  const chosen = found.nodes.find((node) => node.id === params.get("at")) ?? found.nodes[0];
  const marked = found.edges.flatMap((edge) => (edge.source === chosen.id ? edge.lines : []));
  return page(drawing(found, chosen), await nodePanel(chosen.id, params, { marked }));
}

function drawing({ source, target, nodes, edges, paths }, chosen) {
  const ends = new Set(paths.flatMap((path) => [path[0], path.at(-1)]));
  const boxes = nodes.map((node) => {
    const attributes = {
      title: node.id,
      is: { focus: ends.has(node.id), chosen: node === chosen },
      ...cardActions(node, () => go(changed({ at: node.id, line: "" }))),
    };
    return { key: node.id, ...CARD, element: h("button.card", attributes, summary(node)) };
  });
  const links = edges.map(({ source, target, label, possible, lines }) => {
    const words = `${possible ? "possibly " : ""}${label.replaceAll("_", " ")}`;
    const text = lines.length ? `${words} :${lines[0]}` : words;
    return { from: source, to: target, label, possible, text };
  });
  layOut(boxes, links, { gapX: 36, gapY: 58 });
  const scene = `paths ${source.id} ${target.id} ${paths.length}`;
  return diagram({ scene, boxes, links, vertical: true, legend: legendOf(links) });
}

function brokenChain({ source, target, max_depth, stopped, broken }) {
  const row = ({ node, hops, unresolved }) => {
    const calls = Object.keys(unresolved).join(", ");
    return nodeRow(node, { aside: counted(hops, "hop") + (calls && `; unresolved: ${calls}`) });
  };
  const nodes = (count) =>
    (count >= broken.counted_up_to ? "at least " : "") + counted(count, "node");
  const back = href("paths", { from: target.id, to: source.id });
  return notice(
    `No path within ${counted(max_depth, "hop")}`,
    stopped && h("p", "The search stopped early, so one may exist."),
    broken.reverse && h("p", h("a", { href: back }, "There is one the other way.")),
    part(
      `${source.name} leads to ${nodes(broken.reached)}; the chain breaks off at`,
      broken.ends.map(row),
    ),
    part(
      `${target.name} is reached from ${nodes(broken.reaching)}; nothing leads to`,
      broken.entries.map(row),
    ),
  );
}
