// A form generated from a tool's JSON schema.

import { h } from "./dom.js";

const LONG_TEXTS = ["text"];

/** `initial(name)` gives a field's first text. Returns the fields, and a way to read them. */
export function schemaFields({ properties, required = [] }, initial) {
  const controls = Object.entries(properties).map(([name, schema]) => {
    const element = control(name, schema);
    const text = initial(name) ?? "";
    Object.assign(element, { name, required: required.includes(name) });
    if (schema.type === "boolean") element.checked = text ? text === "true" : !!schema.default;
    else element.value = text;
    return { name, schema, element };
  });
  const fields = controls.map(({ name, schema, element }) =>
    h(
      "label.field",
      { is: { tick: schema.type === "boolean" } },
      h(
        "span",
        h("b", name),
        element.required && h("span.tag", "required"),
        h("span.quiet", schema.description),
      ),
      element,
    ),
  );
  // A field that is left alone is undefined, which neither JSON nor a URL keeps.
  const entries = (read) =>
    Object.fromEntries(controls.map((item) => [item.name, isFilled(item) ? read(item) : undefined]));
  return { fields, texts: () => entries(textOf), values: () => entries(valueOf) };
}

const isLines = (schema) => schema.type === "array" && schema.items?.type === "string";
const isJson = (schema) => ["array", "object"].includes(schema.type) && !isLines(schema);

function control(name, schema) {
  const placeholder = String(schema.default ?? "");
  if (schema.enum) {
    const options = schema.enum.map((choice) => h("option", choice));
    return h(
      "select",
      h("option", { value: "" }, placeholder && `default (${placeholder})`),
      options,
    );
  }
  if (schema.type === "boolean") return h("input", { type: "checkbox" });
  if (schema.type === "integer") {
    return h("input", { type: "number", min: schema.minimum, max: schema.maximum, placeholder });
  }
  if (isLines(schema)) return h("textarea", { rows: 2, placeholder: "One on each line" });
  if (isJson(schema))
    return h("textarea", { rows: 2, placeholder: JSON.stringify(example(schema)) });
  return LONG_TEXTS.includes(name) ? h("textarea", { rows: 5 }) : h("input", { placeholder });
}

function example({ type, items, properties }) {
  if (type === "array") return [example(items ?? {})];
  if (type !== "object") return "…";
  return Object.fromEntries(Object.keys(properties ?? { name: null }).map((name) => [name, "…"]));
}

function isFilled({ schema, element }) {
  return schema.type === "boolean" ? element.checked !== !!schema.default : element.value !== "";
}

function textOf({ schema, element }) {
  return schema.type === "boolean" ? String(element.checked) : element.value;
}

function valueOf({ name, schema, element }) {
  if (schema.type === "boolean") return element.checked;
  if (schema.type === "integer") return Number(element.value);
  if (isLines(schema)) return element.value.split("\n").filter((line) => line.trim());
  if (!isJson(schema)) return element.value;
  try {
    return JSON.parse(element.value);
  } catch {
    throw new Error(`${name} must be JSON, such as ${element.placeholder}`);
  }
}
