// How a memory looks, on the Memory page and beside a drawing.

import { ask } from "./api.js";
import { h, number } from "./dom.js";
import { fromId } from "./nodes.js";
import { href, symbolHref } from "./routes.js";

const STATES = { stale: "Its code has changed", orphaned: "Its code is gone" };

export async function memoriesAbout(id) {
  const { memories, total } = await ask("recall", { id });
  const all =
    total > memories.length &&
    h("a", { href: href("memory", { about: id }) }, `All ${number(total)}`);
  return [memories.map((memory) => memoryCard(memory, { brief: true })), all];
}

export function memoryCard(memory, { actions, brief = false } = {}) {
  const { kind, scope, state, created, commit, source, retired, superseded_by } = memory;
  const written = [
    created.slice(0, 10),
    commit && `at ${commit.slice(0, 7)}`,
    !brief && source && `by ${source}`,
  ];
  const subject = ({ id, state }) => {
    const gone = state === "orphaned";
    const attributes = { href: gone ? href("memory", { about: id }) : symbolHref(id), title: id };
    return h("a.chip", attributes, fromId(id).name, STATES[state] && h("span", state));
  };
  const fact = ({ subject, relation, object }) =>
    h(
      "a.chip",
      { href: symbolHref(subject) },
      `${fromId(subject).name} → ${relation} → ${fromId(object).name}`,
    );
  const chips = brief ? [] : [...memory.about.map(subject), ...memory.facts.map(fact)];
  return h(
    "article.memory",
    { is: { flagged: state in STATES } },
    h(
      "header",
      kind && h("span.tag", kind),
      scope === "global" && h("span.tag", "global"),
      STATES[state] && h("span.tag.warning", { title: STATES[state] }, state),
      retired && h("span.tag.bad", "retired"),
      superseded_by &&
        h(
          "a.tag.bad",
          { href: href("memory", { query: superseded_by, history: "1" }) },
          "superseded",
        ),
      h("span.quiet", { title: memory.id }, written.filter(Boolean).join(" ")),
      actions && h(".actions", actions),
    ),
    h(
      "p",
      memory.text.split(/`([^`\n]+)`/).map((text, at) => (at % 2 ? h("code", text) : text)),
    ),
    chips.length > 0 && h(".chips", chips),
  );
}
