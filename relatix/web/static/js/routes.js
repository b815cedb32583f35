// A view is its URL: `#/page?name=value`. Everything that a click changes goes through here.

export function current() {
  const [, page = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { page: page || "map", params: new URLSearchParams(query) };
}

/** A value may be a list. Empty ones are left out. */
export function href(page, values = {}, base = "") {
  const params = new URLSearchParams(base);
  for (const [name, value] of Object.entries(values)) {
    params.delete(name);
    for (const item of [value].flat()) if (item) params.append(name, item);
  }
  const query = params.toString().replace(/%2F|%3A/g, decodeURIComponent);
  return `#/${page}${query && "?"}${query}`;
}

/** The present view, with some values changed. */
export function changed(values) {
  const { page, params } = current();
  return href(page, values, params);
}

export const symbolHref = (id) => href("symbol", { id });

export function go(url) {
  location.hash = url;
}

/** Records what is being typed, with no new step for the back button and no redraw. */
export function note(values) {
  history.replaceState(null, "", changed(values));
}

export function redraw() {
  window.dispatchEvent(new HashChangeEvent("hashchange"));
}
