// A console for the MCP tools. Its replies are the very text that an agent gets.

import { about, call } from "../api.js";
import { confirmedWrite } from "../dialog.js";
import { counted, h, replace, section as part } from "../dom.js";
import { schemaFields } from "../form.js";
import { href, note } from "../routes.js";

export const section = "tools";
/** A change of the graph must not redraw a form that is being filled in. */
export const holdsInput = true;

const EFFECTS = { write: "writes", destroy: "deletes" };

export async function render(params) {
  const { tools } = await about();
  const tool = tools.find(({ name }) => name === (params.get("tool") ?? "search")) ?? tools[0];
  const tag = ({ effect }) =>
    EFFECTS[effect] && h("span.tag", { is: { bad: effect === "destroy" } }, EFFECTS[effect]);
  const link = (other) =>
    h(
      "a.row",
      {
        href: href("tools", { tool: other.name }),
        "aria-current": other === tool && "true",
        "data-key": other.name,
      },
      h("code", other.name),
      tag(other),
    );
  const sets = [...Map.groupBy(tools, ({ toolset }) => toolset)];
  const { fields, texts, values } = schemaFields(tool.schema, (name) => params.get(name));
  const output = h(
    ".output",
    { "aria-live": "polite" },
    h("p.quiet", "The reply shows here, as an agent gets it."),
  );
  const reads = tool.effect === "read";

  async function run() {
    const started = performance.now();
    try {
      const reply = await (reads ? call : confirmedWrite)(tool.name, values());
      if (!reply) return;
      const time = reads ? ` in ${Math.round(performance.now() - started)} ms` : "";
      replace(
        output,
        h("p.quiet", counted(reply.text.length, "character") + time),
        h("pre.reply", reply.text),
      );
    } catch (failure) {
      replace(output, h("pre.reply.error", `Error: ${failure.message}`));
    }
  }

  const form = h(
    "form",
    {
      oninput: () => note(texts()),
      onsubmit: (event) => {
        event.preventDefault();
        run();
      },
    },
    h("h1", h("code", tool.name), tag(tool)),
    h("p", tool.description),
    fields,
    h("button.primary", reads ? "Run" : "Preview"),
  );
  // A link may ask a question, but never make a write.
  if (reads && Object.values(texts()).some(Boolean) && form.checkValidity()) await run();
  return h(
    ".console",
    { "data-title": tool.name },
    h(
      "nav.scroll",
      { "aria-label": "Tools", "data-key": "tools" },
      sets.map(([name, own]) => part(name, own.map(link))),
    ),
    form,
    output,
  );
}
