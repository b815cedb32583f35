// Builds elements. Strings only ever become text nodes, so a name cannot turn into markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("a.quiet", {href}, "text", child)`. The attributes may be left out; empty children are. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag || "div"), classes, content);
}

export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, content);
}

function fill(element, classes, content) {
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name === "is") element.classList.add(...Object.keys(value).filter((c) => value[c]));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(content));
  return element;
}

export function replace(element, ...content) {
  element.replaceChildren(...present(content));
}

const present = (content) => content.flat(Infinity).filter(Boolean);

export const number = (count) => count.toLocaleString("en");

export const counted = (count, noun, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

/** A titled part of a page, or nothing if it has no rows. */
export function section(title, rows) {
  return present([rows]).length > 0 && h("section", h("h2", title), rows);
}

export function notice(title, ...details) {
  return h(".notice", h("h1", title), details);
}
