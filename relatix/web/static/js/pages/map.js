// The opening view: services or modules in layers, users above what they use.

import { about, ask } from "../api.js";
import { diagram } from "../diagram.js";
import { counted, h, notice, number, replace, section as part } from "../dom.js";
import { downwardOrder, layOut } from "../layers.js";
import { fromId, mark, name as nameOf, nodeRow } from "../nodes.js";
import { href, symbolHref } from "../routes.js";

export const section = "explore";

const CARD = { width: 176, height: 50 };
const DRAWN_MODULES = 22;
const DRAWN_USES = 3;
// A dependency through code is the usual kind, and needs no words.
const CODE_LABELS = ["calls", "imports", "inherits", "overrides", "references"];
const LISTED = 8;
const LISTED_NOTES = 200;

export async function render(params) {
  const path = params.get("path") ?? "";
  const [survey, { project }] = await Promise.all([ask("overview", { path }), about()]);
  const hasServices = !path && survey.services.length > 0;
  const showServices = hasServices && params.get("show") !== "modules";
  const items = showServices ? serviceItems(survey.services) : moduleItems(survey);
  const tab = (title, show, on) =>
    h("a.button", { href: href("map", { show }), "aria-current": on && "true" }, title);
  const bar = h(
    ".bar",
    crumbs(project, survey.path),
    hasServices &&
      h(".tabs", tab("Services", "", showServices), tab("Modules", "modules", !showServices)),
  );
  const empty = notice(
    "No indexed code here",
    h("p", "Notes, if there are any, are listed beside."),
  );
  return h(
    ".split.narrow",
    { "data-title": survey.path || project },
    h(".stage", bar, items.length ? drawing(`map ${path} ${showServices}`, items) : empty),
    params.has("type") ? await notesPanel(params.get("type")) : panel(survey, project),
  );
}

function crumbs(project, path) {
  const parts = path.split("/").filter(Boolean);
  const link = (part, at) =>
    h("a", { href: href("map", { path: parts.slice(0, at).join("/") }) }, part);
  return h("nav.crumbs", { "aria-label": "Folder" }, [project, ...parts].map(link));
}

/** A module is a file, a folder (`a/`), or the files directly in one (`a/*`). */
const isFolder = (path) => /[/*]$/.test(path);

function moduleHref(path) {
  return isFolder(path) ? href("map", { path: path.replace(/\/$/, "") }) : symbolHref(path);
}

function moduleItems({ modules, path: folder }) {
  const inside = (path) => path.slice(folder ? folder.length + 1 : 0).replace(/^\*?$/, path);
  return modules.slice(0, DRAWN_MODULES).map(({ path, files, symbols, doc, uses }) => ({
    key: path,
    type: isFolder(path) ? "module" : "file",
    name: inside(path),
    detail: [isFolder(path) && counted(files, "file"), counted(symbols, "symbol")],
    title: `${path}\n${doc}`.trim(),
    url: moduleHref(path),
    share: symbols / (modules[0].symbols || 1),
    uses: Object.entries(uses).map(([to, count]) => ({ to, count })),
  }));
}

function serviceItems(services) {
  const items = services.map(({ id, files, routes, uses }) => ({
    key: id,
    type: "service",
    name: id.replace(/^service:/, ""),
    detail: [files && counted(files, "file"), routes && counted(routes, "route")],
    url: files ? href("map", { path: id }) : symbolHref(id),
    uses: Object.entries(uses).map(([to, labels]) => ({ to, count: labels.length, labels })),
  }));
  const outside = new Set(services.flatMap(({ uses }) => Object.keys(uses)));
  for (const { id } of services) outside.delete(id);
  const plain = (id) => ({
    key: id,
    type: "",
    name: id,
    detail: [],
    url: symbolHref(id),
    uses: [],
  });
  return [...items, ...[...outside].map(plain)];
}

function drawing(scene, items) {
  const keys = items.map((item) => item.key);
  const uses = items.flatMap(({ key, uses }) =>
    uses.filter(({ to }) => keys.includes(to)).map((use) => ({ from: key, ...use })),
  );
  const most = Math.max(...uses.map((use) => use.count));
  const order = downwardOrder(keys, uses);
  const downward = ({ from, to }) => order.indexOf(from) < order.indexOf(to);
  // Between services, each dependency matters. Between modules, all of them make a hairball.
  const ofServices = items[0].type === "service";
  const links = (ofServices ? uses : skeleton(uses.filter(downward))).map((use) => ({
    ...use,
    label: downward(use) ? "uses" : "cycle",
    weight: ofServices ? 1 : 0.6 + 1.9 * Math.sqrt(use.count / most),
    text: use.labels
      ?.filter((label) => !CODE_LABELS.includes(label))
      .join(", ")
      .replaceAll("_", " "),
  }));
  const boxes = items.map((item) => ({ key: item.key, ...CARD, element: card(item) }));
  layOut(boxes, links, { order, gapX: 24, gapY: ofServices ? 76 : 46, perRow: 5 });
  const legend = [
    h("span", { "data-label": "uses" }, ofServices ? "depends on" : "main imports"),
    !links.every(downward) && h("span", { "data-label": "cycle" }, "closes a cycle"),
    !ofServices && "Point at a module to see them all, in files.",
  ];
  const onPoint = (key) => ofServices || showImports(key, boxes, uses);
  return diagram({ scene, boxes, links, vertical: true, legend, onPoint });
}

function card({ key, type, name, detail, title = key, url, share }) {
  return h(
    "a.card.module",
    { href: url, title },
    share === undefined && mark(type),
    h("span.lines", nameOf({ name, type }), h("span.detail", detail.filter(Boolean).join(" · "))),
    share > 0 && h("span.size", { style: { width: `calc(${share} * (100% - 1.4rem))` } }),
    h("span.badges"),
  );
}

/** Marks each module that the pointed one imports or is imported by, and dims the rest. */
function showImports(pointed, boxes, uses) {
  const count = (user, used) => uses.find(({ from, to }) => from === user && to === used)?.count;
  for (const { key, element } of boxes) {
    const [using, used] = [count(key, pointed), count(pointed, key)];
    replace(
      element.querySelector(".badges"),
      using && h("span.using", `uses it: ${number(using)}`),
      used && h("span.used", `it uses: ${number(used)}`),
    );
    element.classList.toggle("dim", pointed !== null && key !== pointed && !using && !used);
  }
}

/** Each module's strongest few links, less those that a chain of others already implies. */
function skeleton(links) {
  const strongestFirst = links.toSorted((a, b) => b.count - a.count);
  const leaving = Map.groupBy(strongestFirst, (link) => link.from);
  for (const own of leaving.values()) own.splice(DRAWN_USES);
  const implied = (link) => {
    const reached = new Set([link.from]);
    for (const key of reached) {
      for (const next of leaving.get(key) ?? []) if (next !== link) reached.add(next.to);
    }
    return reached.has(link.to);
  };
  const kept = [...leaving.values()].flat().filter((link) => !implied(link));
  const arriving = Map.groupBy(strongestFirst, (link) => link.to);
  const stranded = [...arriving].filter(
    ([key]) => !kept.some(({ from, to }) => from === key || to === key),
  );
  return [...kept, ...stranded.map(([, own]) => own[0])];
}

function panel(survey, project) {
  const chips = (counts, hrefOf) => {
    const chip = ([name, count]) =>
      h(hrefOf ? "a.chip" : "span.chip", { href: hrefOf?.(name) }, name, h("span", number(count)));
    const entries = Object.entries(counts).slice(0, 2 * LISTED);
    return entries.length > 0 && h(".chips", entries.map(chip));
  };
  const central = ({ id, type, line, files }) =>
    nodeRow(fromId(id, type, line), { aside: counted(files, "file") });
  const entry = ({ id, kind }) => {
    const type = kind === "route" ? "route" : id.includes("::") ? "function" : "file";
    return nodeRow(fromId(id, type), { aside: kind });
  };
  const undrawn = survey.modules
    .slice(DRAWN_MODULES)
    .map(({ path, symbols }) =>
      nodeRow(fromId(path, "file"), { url: moduleHref(path), aside: counted(symbols, "symbol") }),
    );
  return h(
    "aside.panel",
    h(
      "header",
      h("h1", survey.path || project),
      h(
        "p.quiet",
        `${counted(survey.files, "file")} and ${counted(survey.symbols, "symbol")}, apart from tests`,
      ),
      chips(survey.languages),
    ),
    h(
      ".scroll",
      { "data-key": `about ${survey.path}` },
      part("Central symbols, by files that use them", survey.central.slice(0, LISTED).map(central)),
      part("Entry points", survey.entry_points.slice(0, LISTED).map(entry)),
      part(
        "Notes",
        chips(survey.notes, (type) => (type === "memory" ? "#/memory" : href("map", { type }))),
      ),
      part("Imports from outside", chips(survey.uses_outside, moduleHref)),
      part("Imported from", chips(survey.used_from, moduleHref)),
      part("Libraries", chips(survey.libraries)),
      part("Tests", chips(survey.tests, moduleHref)),
      part("Smaller modules, not drawn", undrawn),
    ),
  );
}

async function notesPanel(type) {
  const { nodes } = await ask("query_find", { type, limit: LISTED_NOTES });
  const shown = nodes.cursor ? `The first ${nodes.rows.length} of ` : "";
  return h(
    "aside.panel",
    h("header", h("h1", type), h("p.quiet", shown + counted(nodes.total, "node"))),
    h(
      ".scroll",
      { "data-key": type },
      nodes.rows.map(({ id }) => nodeRow(fromId(id, type))),
    ),
  );
}
