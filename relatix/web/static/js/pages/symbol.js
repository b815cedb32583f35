// One node in the middle, what leads to it at the left, and what it leads to at the right.
// In the URL, `open` lists the unfolded cards, `at` is the one whose source shows, and `list` is
// a group that is shown in full.

import { ask } from "../api.js";
import { diagram, legendOf } from "../diagram.js";
import { h, number, replace } from "../dom.js";
import { brief, cardActions, nodeRow } from "../nodes.js";
import { nodePanel } from "../panel.js";
import { changed, go, note } from "../routes.js";

export const section = "explore";

const CARD = { width: 224, height: 44 };
const GAP = { x: 56, y: 8 };
const HEADING_HEIGHT = 28;
const MORE_HEIGHT = 28;
const ROWS = { centre: 8, nested: 6, possible: 3 };
const LIST_ROWS_AT_ONCE = 100;
const ALL = 1_000_000;

export async function render(params) {
  const query = { symbol: params.get("id") ?? "", limit: ROWS.centre, possible: true };
  const { node, groups } = await ask("neighborhood", query);
  const centre = { key: "centre", node, groups: structuredClone(groups) };
  await unfold(centre, new Set(params.getAll("open")));

  const drawing = new TreeDrawing(centre, params);
  const chosen = drawing.cards.find((card) => card.key === params.get("at")) ?? centre;
  chosen.element.classList.add("chosen");
  const listed = drawing.lists.get(params.get("list"));
  const panel = listed
    ? await groupPanel(...listed, params)
    : await nodePanel(chosen.node.id, params, {
        marked: linesWrittenBy(chosen),
        isFocus: chosen === centre,
      });
  const { boxes, links } = drawing;
  const legend = links.length ? legendOf(links) : "No edge leads to or from this node.";
  return h(
    ".split",
    { "data-title": node.name },
    diagram({ scene: `symbol ${node.id}`, boxes, links, centre, legend }),
    panel,
  );
}

/** Turns branches into cards, and fetches the groups of those that are open, a level at a time. */
async function unfold(centre, open) {
  const keys = new Set();
  for (let level = [centre]; level.length;) {
    const opened = [];
    for (const group of level.flatMap((card) => card.groups)) {
      const branches = group.branches.slice(0, group.possible ? ROWS.possible : undefined);
      group.left = group.total - branches.length;
      group.cards = branches.map(({ node, edge }) => {
        // A node may appear twice; each of its cards has its own key.
        let key = `${group.side} ${node.id}`;
        while (keys.has(key)) key += "'";
        keys.add(key);
        return { key, node, edge, side: group.side, groups: [], open: open.has(key) };
      });
      opened.push(...group.cards.filter((card) => card.open));
    }
    await Promise.all(opened.map(fetchGroups));
    level = opened;
  }
}

async function fetchGroups(card) {
  const query = { symbol: card.node.id, direction: card.side, limit: ROWS.nested, possible: true };
  card.groups = structuredClone((await ask("neighborhood", query)).groups);
}

function linesWrittenBy(card) {
  if (card.side === "in") return card.edge.lines;
  const calls = card.groups.filter(({ side, label }) => side === "out" && label !== "contains");
  return calls
    .flatMap((group) => group.cards.flatMap(({ edge }) => edge.lines))
    .sort((a, b) => a - b);
}

/** Two trees that share their root. Each card is level with the middle of its own branches. */
class TreeDrawing {
  boxes = [];
  cards = [];
  links = [];
  lists = new Map();

  constructor(centre, params) {
    this.params = params;
    this.addCard(centre, 0, -CARD.height / 2);
    for (const side of ["in", "out"]) {
      this.addBranches(centre, side, 1, (GAP.y - heightOf(centre, side) - HEADING_HEIGHT) / 2);
    }
  }

  addBranches(parent, side, depth, y) {
    const x = (side === "in" ? -depth : depth) * (CARD.width + GAP.x);
    for (const group of parent.groups.filter((group) => group.side === side)) {
      const groupKey = `${side} ${group.possible ? "possible " : ""}${group.label} ${parent.key}`;
      const tint = { "data-label": group.label, is: { possible: group.possible } };
      const heading = h(".heading", tint, group.heading, h("span", number(group.total)));
      const headingBox = this.addBox(`heading ${groupKey}`, heading, x, y, HEADING_HEIGHT);
      y += HEADING_HEIGHT;
      for (const card of group.cards) {
        const height = Math.max(CARD.height + GAP.y, heightOf(card, side));
        this.addCard(card, x, y + (height - CARD.height - GAP.y) / 2);
        this.addLink(parent, card);
        this.addBranches(card, side, depth + 1, y - HEADING_HEIGHT / 2);
        y += height;
      }
      headingBox.y = group.cards[0].y - HEADING_HEIGHT;
      if (!group.left) continue;
      const words = `${number(group.left)} more`;
      const url = changed({ list: groupKey, filter: "" });
      const row = group.cards.at(-1).y + CARD.height + GAP.y / 2;
      this.addBox(`more ${groupKey}`, h("a.rest", { href: url }, words), x, row, MORE_HEIGHT - 4);
      this.lists.set(groupKey, [parent.node, group]);
      y += MORE_HEIGHT;
    }
  }

  addBox(key, element, x, y, height) {
    this.boxes.push({ key, element, x, y, width: CARD.width, height });
    return this.boxes.at(-1);
  }

  addCard(card, x, y) {
    const { key, node, side, edge, open } = card;
    const isChosen = key === this.params.get("at");
    const others = this.params.getAll("open").filter((other) => other !== key);
    const toggle = () => {
      const folded = !side || (open && isChosen);
      go(
        changed({ open: folded ? others : [...others, key], at: side && key, list: "", line: "" }),
      );
    };
    const element = h(
      "button.card",
      {
        title: side ? `${node.id}\nClick to unfold, double-click to centre` : node.id,
        "data-side": side,
        "aria-expanded": side && String(open),
        is: { focus: !side, possible: edge?.possible, bare: open && !card.groups.length },
        ...cardActions(node, toggle),
      },
      brief(node, side === "in" ? edge.lines[0] : undefined),
    );
    this.boxes.push(Object.assign(card, CARD, { x, y, element }));
    this.cards.push(card);
  }

  addLink(parent, card) {
    const [from, to] = card.side === "in" ? [card, parent] : [parent, card];
    const points = [
      [from.x + CARD.width, from.y + CARD.height / 2],
      [to.x, to.y + CARD.height / 2],
    ];
    const { label, possible } = card.edge;
    this.links.push({ from: from.key, to: to.key, points, label, possible });
  }
}

function heightOf(card, side) {
  let height = 0;
  for (const group of card.groups.filter((group) => group.side === side)) {
    height += HEADING_HEIGHT + (group.left ? MORE_HEIGHT : 0);
    for (const child of group.cards) height += Math.max(CARD.height + GAP.y, heightOf(child, side));
  }
  return height;
}

/** All of a hub's group. Rows are added as they scroll into view, so thousands stay smooth. */
async function groupPanel(node, { side, label, possible, heading }, params) {
  const query = { symbol: node.id, direction: side, labels: [label], limit: ALL, possible };
  const { groups } = await ask("neighborhood", query);
  const branches = groups.find((group) => group.possible === possible)?.branches ?? [];
  const count = h("span.quiet");
  const rows = h(".scroll", { "data-key": "list", onscroll: addWhenNear });
  let matching;

  function filter(text) {
    const words = text.toLowerCase().split(/\s+/);
    matching = branches.filter(({ node }) => words.every((w) => node.id.toLowerCase().includes(w)));
    replace(count, `${number(matching.length)} of ${number(branches.length)}`);
    replace(rows);
    addRows();
  }

  function addRows() {
    const next = matching.slice(rows.childElementCount, rows.childElementCount + LIST_ROWS_AT_ONCE);
    const line = (edge) => (side === "in" ? edge.lines[0] : undefined);
    rows.append(...next.map(({ node, edge }) => nodeRow(node, { line: line(edge) })));
  }

  function addWhenNear() {
    if (rows.scrollTop + 2 * rows.clientHeight > rows.scrollHeight) addRows();
  }

  const input = h("input", {
    type: "search",
    placeholder: "Filter by name or path",
    "aria-label": "Filter",
    "data-key": "filter",
    value: params.get("filter"),
    oninput: () => {
      note({ filter: input.value });
      filter(input.value);
    },
  });
  filter(input.value);
  const close = h("a.button", { href: changed({ list: "", filter: "" }) }, "Close");
  return h(
    "aside.panel",
    h("header", h("h1", `${node.name}: ${heading}`), h(".actions", input, count, close)),
    rows,
  );
}
