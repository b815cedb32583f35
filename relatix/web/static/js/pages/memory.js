// Browse, search, write, edit and review memories.

import { about, ask } from "../api.js";
import { confirmedWrite, dialog } from "../dialog.js";
import { counted, h, number, replace } from "../dom.js";
import { schemaFields } from "../form.js";
import { memoryCard } from "../memories.js";
import { failureView, fromId } from "../nodes.js";
import { changed, current, href, note, redraw } from "../routes.js";

export const section = "memory";

const PAGE_ROWS = 25;
const KINDS = ["decision", "pattern", "fact", "episode"];
const PROBLEMS = {
  stale: "Stale: its code has changed since it was written",
  orphaned: "Orphaned: its code is gone",
  duplicate: "These say nearly the same",
  contradicting: "These contradict each other",
  unconfirmed: "Not confirmed for a long time",
};
const TEXT = { type: "string" };
const KIND = { type: "string", enum: KINDS };
const ABOUT = { type: "array", items: TEXT, description: "Symbols or files" };
const SCOPE = { type: "string", enum: ["project", "global"] };

export async function render(params) {
  const reviewing = params.has("review");
  const cursor = reviewing ? params.get("cursor") : null;
  const [{ read_only }, { findings }] = await Promise.all([about(), ask("findings", { cursor })]);
  const tab = (review, ...label) =>
    h(
      "a.button",
      { href: href("memory", { review }), "aria-current": reviewing === !!review && "true" },
      label,
    );
  const bar = h(
    ".filters",
    h(
      ".tabs",
      tab("", "All"),
      tab(
        "1",
        "To review ",
        h("span.tag", { is: { warning: findings.total } }, number(findings.total)),
      ),
    ),
    !read_only &&
      h("button.primary.last", { onclick: () => add(params.get("about")) }, "New memory"),
  );
  const card = (memory) =>
    memoryCard(memory, { actions: !read_only && actions(memory, reviewing) });
  const content = reviewing ? review(findings, card, read_only) : await browser(params, card);
  return h(
    ".document.slim",
    { "data-title": "Memory", "data-key": `memory ${reviewing} ${params.get("cursor")}` },
    bar,
    content,
  );
}

async function browser(params, card) {
  const list = h(".memories");
  let latest = 0;

  async function load() {
    const loading = ++latest;
    list.ariaBusy = "true";
    const { query, about, kind, scope, history, cursor } = Object.fromEntries(current().params);
    const asked = {
      query,
      about: about && [about],
      kind,
      scope,
      history: !!history,
      cursor,
      limit: PAGE_ROWS,
    };
    const content = await ask("search_memory", asked).then(
      ({ memories }) => [memories.rows.map(card), pager(memories, "memory", "memories")],
      (failure) => failureView(failure, (id) => changed({ about: id })),
    );
    if (loading !== latest) return;
    replace(list, content);
    list.ariaBusy = "false";
  }

  const bound = (name, element) => {
    Object.assign(element, { value: params.get(name) ?? "", ariaLabel: name });
    element.dataset.key = name;
    element.addEventListener("input", () => {
      note({ [name]: element.value, cursor: "" });
      load();
    });
    return element;
  };
  const select = (name, choices) =>
    bound(
      name,
      h(
        "select",
        Object.entries(choices).map(([value, text]) => h("option", { value }, text)),
      ),
    );
  const subject = params.get("about");
  const filters = h(
    ".filters",
    bound("query", h("input", { type: "search", placeholder: "Search memories and facts" })),
    subject &&
      h(
        "a.button",
        { href: changed({ about: "", cursor: "" }), title: "Clear" },
        `Near ${fromId(subject).name} ×`,
      ),
    select("kind", { "": "Any kind", ...Object.fromEntries(KINDS.map((kind) => [kind, kind])) }),
    select("scope", { "": "Any scope", project: "project", global: "global" }),
    select("history", { "": "Current", 1: "With history" }),
  );
  await load();
  return [filters, list];
}

function review(findings, card, readOnly) {
  const edgeCard = ({ source: from, target: to, label, props }) => {
    const keep = () => write("add_edge", { from, to, label, props, replace: true });
    const buttons = [
      button("Still true", keep),
      button("Delete", () => write("delete_edge", { from, to, label })),
    ];
    return h(
      "article.memory.flagged",
      h("header", h("span.tag", "edge"), !readOnly && h(".actions", buttons)),
      h("p", h("code", `${from} → ${label} → ${to}`)),
    );
  };
  const finding = ({ problem, memory, other, edge }) =>
    h(
      "section",
      h("h2", PROBLEMS[problem]),
      edge ? edgeCard(edge) : [card(memory), other && card(other)],
    );
  return [findings.rows.map(finding), pager(findings, "finding")];
}

function pager({ rows, total, offset, cursor }, ...nouns) {
  const part = rows.length < total ? `${offset + 1}–${offset + rows.length} of ` : "";
  const next = cursor && h("a.button", { href: changed({ cursor }) }, "Next");
  return h(".actions", h("span.quiet", part + counted(total, ...nouns)), next);
}

const button = (label, onclick) => h("button", { onclick }, label);

function actions({ id, text, kind, scope, state, about, retired, superseded_by }, reviewing) {
  if (retired || superseded_by) return [button("Delete", () => write("delete_node", { id }))];
  const settle = (action, more) => write("review_memory", { id, action, ...more });
  const edit = () =>
    fillIn("Edit memory", { text: TEXT, kind: KIND }, { text, kind }, (values) =>
      write("edit_memory", { id, ...values }),
    );
  const anchors = about
    .filter((subject) => subject.state !== "orphaned")
    .map((subject) => subject.id);
  const reanchor = () =>
    fillIn("Re-anchor memory", { about: ABOUT }, { about: anchors.join("\n") }, (values) =>
      settle("reanchor", values),
    );
  return [
    (reviewing || state === "stale") &&
      state !== "orphaned" &&
      button("Still true", () => settle("confirm")),
    button("Edit", edit),
    scope === "project" && button("Re-anchor", reanchor),
    button("Retire", () => settle("retire")),
    button("Delete", () => write("delete_node", { id })),
  ];
}

function add(subject) {
  const properties = {
    text: TEXT,
    about: ABOUT,
    kind: { ...KIND, default: "fact" },
    scope: { ...SCOPE, default: "project" },
  };
  fillIn("New memory", properties, { about: subject }, (values) =>
    write("add_memory", { ...values, source: "dashboard" }),
  );
}

/** Asks for values until `save` succeeds or the user cancels, keeping what was typed. */
async function fillIn(title, properties, initial, save) {
  const { fields, values } = schemaFields({ properties }, (name) => initial[name]);
  while (await dialog(title, fields, { action: "Preview" })) {
    if (await save(values())) return;
  }
}

async function write(name, args) {
  try {
    const reply = await confirmedWrite(name, args);
    if (reply) redraw();
    return reply;
  } catch (failure) {
    await dialog("Nothing was written", h("pre.reply.error", failure.message));
    return null;
  }
}
