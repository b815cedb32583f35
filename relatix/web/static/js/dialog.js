// Modal dialogs, and the preview that every write goes through.

import { call } from "./api.js";
import { counted, h } from "./dom.js";

/** Resolves to whether `action`, the label of the main button, was chosen. */
export function dialog(title, content, { action, danger = false } = {}) {
  const close = (value) => () => element.close(value);
  const element = h(
    "dialog",
    { "aria-label": title },
    h("h1", title),
    content,
    h(
      "footer",
      h("button", { onclick: close("") }, action ? "Cancel" : "Close"),
      action && h("button.primary", { onclick: close("yes"), is: { danger } }, action),
    ),
  );
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) => {
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue === "yes");
    });
  });
}

/** Shows what a write would do, and does it only if confirmed. Resolves to its reply, if so. */
export async function confirmedWrite(name, args) {
  const { preview } = await call(name, args);
  const content = [
    h("h2", "Call"),
    h("pre.reply", `${name} ${JSON.stringify(args, null, 2)}`),
    h("h2", "It would answer"),
    h("pre.reply", preview.text),
    h("p.effect", `${effect(preview)} Nothing has been written yet.`),
  ];
  const options = { action: "Confirm", danger: preview.destructive };
  return (await dialog("Preview", content, options)) ? call(name, args, true) : null;
}

function effect({ nodes, edges, changes }) {
  const parts = Object.entries({ node: nodes, edge: edges })
    .filter(([, count]) => count)
    .map(([noun, count]) => `${count > 0 ? "adds" : "removes"} ${counted(Math.abs(count), noun)}`);
  if (parts.length) return `This ${parts.join(" and ")}.`;
  return changes ? "This changes existing notes." : "This changes nothing.";
}
