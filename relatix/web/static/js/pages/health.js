// What the graph holds, how much of it is resolved, and what could not be read.

import { ask } from "../api.js";
import { counted, h, number, section as part } from "../dom.js";
import { facts } from "../panel.js";
import { href } from "../routes.js";

export const section = "health";

const sum = (counts) => Object.values(counts).reduce((total, count) => total + count, 0);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

export async function render(params) {
  const { root, index, notes } = await ask("status", { cursor: params.get("cursor") });
  const figures = {
    ...(index && { Files: index.files, Nodes: sum(index.nodes), Edges: sum(index.edges) }),
    Memories: notes.memories,
    "Other notes": notes.nodes - notes.memories,
    ...(index && { "Problem files": index.problems.total }),
  };
  const stores = {
    ...(index && {
      Root: root,
      Index: `${index.path} (${(index.bytes / 1e6).toFixed(1)} MB, up to date)`,
    }),
    Notes: `${notes.path} (${counted(notes.nodes, "node")}, ${counted(notes.edges, "edge")})`,
  };
  return h(
    ".document",
    { "data-title": "Health", "data-key": "health" },
    h(
      ".figures",
      Object.entries(figures).map(([name, count]) => h(".box", h("b", number(count)), name)),
    ),
    index && [
      box("Resolved calls, by language", languages(index)),
      h(".columns", box("Nodes", bars(index.nodes)), box("Edges", bars(index.edges))),
    ],
    box("Stores", facts(stores)),
    index && box("Problem files", problems(index.problems)),
  );
}

const box = (title, content) => h(".box", part(title, content));

function meter(...shares) {
  return h(
    "span.meter",
    shares.map((share) => h("span", { style: { width: percent(share) } })),
  );
}

function table(heading, rows) {
  const cells = (tag, row) =>
    h(
      "tr",
      row.map((cell) => h(tag, cell)),
    );
  return h(
    "table",
    heading.length > 0 && cells("th", heading),
    rows.map((row) => cells("td", row)),
  );
}

function languages({ languages, unsupported }) {
  const rows = languages.map((language) => {
    const counts = [language.calls_in_project, language.calls_outside_project];
    return [
      language.name,
      meter(...counts.map((count) => count / (language.calls || 1))),
      language.calls ? h("b", percent(language.resolved_share)) : "no calls",
      ...[...counts, language.unresolved_calls, language.files].map(number),
    ];
  });
  const others = Object.entries(unsupported).map(([kind, count]) => `${number(count)} ${kind}`);
  return [
    table(
      ["Language", "", "Resolved", "In the project", "Outside it", "Unresolved", "Files"],
      rows,
    ),
    others.length > 0 &&
      h("p.quiet", `Files in languages that are not supported: ${others.join(", ")}`),
  ];
}

function bars(counts) {
  const sorted = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  return table(
    [],
    sorted.map(([name, count]) => [name, meter(count / sorted[0][1]), number(count)]),
  );
}

function problems({ rows, total, offset, cursor }) {
  if (!total) return h("p.quiet", "Every source file was read in full.");
  const row = ({ path, skipped, reason }) =>
    h(
      ".problem",
      h("span.tag", { is: { bad: skipped } }, skipped ? "skipped" : "partly read"),
      h("code", path),
      h("span.quiet", reason),
    );
  const next = cursor && h("a.button", { href: href("health", { cursor }) }, "Next");
  const shown = h("span.quiet", `${offset + 1}–${offset + rows.length} of ${number(total)}`);
  return [rows.map(row), rows.length < total && h(".actions", shown, next)];
}
