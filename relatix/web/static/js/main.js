// Draws the page that the URL names, and draws it again when the graph changes.

import { about, adoptToken, follow } from "./api.js";
import { dialog } from "./dialog.js";
import { h, notice, replace } from "./dom.js";
import { failureView } from "./nodes.js";
import * as health from "./pages/health.js";
import * as map from "./pages/map.js";
import * as memory from "./pages/memory.js";
import * as paths from "./pages/paths.js";
import * as symbol from "./pages/symbol.js";
import * as tools from "./pages/tools.js";
import { current, go, symbolHref } from "./routes.js";
import { searchBox } from "./search.js";

const PAGES = new Map(Object.entries({ map, symbol, paths, memory, health, tools }));
const SECTIONS = ["map", "memory", "health", "tools"];
const KEYS = [
  ["/", "Search"],
  ["1 2 3 4", "Explore, Memory, Health, Tools"],
  ["← ↑ → ↓", "Move between the cards of a drawing"],
  ["Space", "Unfold a card and show its source"],
  ["Enter", "Go to a card"],
  ["+ − 0", "Zoom in, zoom out, fit"],
  ["t", "Light or dark"],
];

const main = document.getElementById("page");
const live = document.getElementById("live");
let latestDrawing = 0;

async function draw() {
  const drawing = ++latestDrawing;
  const { page, params } = current();
  const module = PAGES.get(page);
  main.ariaBusy = "true";
  let view;
  try {
    view = module ? await module.render(params) : notice("There is no such page");
  } catch (failure) {
    view = failureView(failure);
    if (failure.status === 503 && drawing === latestDrawing) setTimeout(draw);
  }
  if (drawing !== latestDrawing) return;
  keepingPlace(() => replace(main, view));
  main.ariaBusy = "false";
  document.title = `${view.dataset.title ?? page} · Relatix`;
  for (const link of document.querySelectorAll("[data-section]")) {
    link.ariaCurrent = link.dataset.section === module?.section ? "page" : null;
  }
}

/** An element that comes back with the same `data-key` keeps its focus, draft and scroll. */
function keepingPlace(swap) {
  const keyed = () => [...main.querySelectorAll("[data-key]")];
  const scrolls = new Map(keyed().map((element) => [element.dataset.key, element.scrollTop]));
  const { dataset, value, selectionStart, selectionEnd } = document.activeElement;
  swap();
  for (const element of main.querySelectorAll("[data-mount]")) {
    element.dispatchEvent(new Event("mount"));
  }
  for (const element of keyed()) {
    if (scrolls.get(element.dataset.key)) element.scrollTop = scrolls.get(element.dataset.key);
    if (element.dataset.key !== dataset.key) continue;
    element.focus({ preventScroll: true });
    // Other fields are in the URL as they are typed, but a search box only once a hit is picked.
    if (element.role === "combobox" && element.value !== value) {
      element.value = value;
      element.dispatchEvent(new Event("input"));
    }
    element.setSelectionRange?.(selectionStart, selectionEnd);
  }
}

const showsPage = () => main.querySelector(":scope > :not(.notice)");

function showState({ version, indexing, offline, error }) {
  const state = version ? "Live" : indexing ? "Indexing" : offline ? "Offline" : "Error";
  Object.assign(live, { textContent: state, title: indexing ?? offline ?? error ?? "" });
  Object.assign(live.dataset, { state: state.toLowerCase(), version: version ?? "" });
  if (version || showsPage()) return;
  const words = live.title.replace(/; ask again.*/, "");
  replace(main, notice(state, h("p", words)));
}

function toggleTheme() {
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || dark) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

function showKeys() {
  const rows = KEYS.map(([keys, meaning]) => [
    h(
      "dt",
      keys.split(" ").map((key) => h("kbd", key)),
    ),
    h("dd", meaning),
  ]);
  dialog("Keyboard", h("dl.facts", rows));
}

function onKey(event) {
  const command = event.ctrlKey || event.metaKey;
  const typing = event.target.closest("input, textarea, select, dialog");
  if (command ? event.key === "k" : event.key === "/" && !typing) {
    search.querySelector("input").select();
  } else if (typing || command || event.altKey) return;
  else if (event.key === "t") toggleTheme();
  else if (event.key === "?") showKeys();
  else if (SECTIONS[event.key - 1]) go(`#/${SECTIONS[event.key - 1]}`);
  else return;
  event.preventDefault();
}

const search = searchBox({
  placeholder: "Search by name or in plain words",
  shortcut: "/",
  onPick: (id) => go(symbolHref(id)),
});

adoptToken();
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
document.getElementById("search").append(search);
document.getElementById("theme").addEventListener("click", toggleTheme);
document.getElementById("keys").addEventListener("click", showKeys);
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", draw);
// The first drawing waits for the first event, so that no change can fall between the two.
follow(showState, () => {
  about().then(
    ({ project }) => replace(document.getElementById("project"), project),
    () => {}, // The live state already says that the server is gone.
  );
  if (!PAGES.get(current().page)?.holdsInput || !showsPage()) draw();
});
