// A drawing that pans and zooms: cards at given places, curves between them, and the keyboard.

import { h, svg } from "./dom.js";

const MARGIN = 28;
const SMALLEST = 0.2;
const LARGEST = 1.6;
const SMALLEST_READABLE = 0.7;
const ZOOM_STEP = 1.2;
const DRAG_PIXELS = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Where the last drawing was looked at, so that a redraw of the same scene does not jump.
let camera = { scene: null };

/**
 * `boxes` are `{key, x, y, width, height, element}`. `links` are `{from, to, points, label,
 * possible, weight, text}`, where the ends are keys and `points` are `[x, y]` pairs.
 */
export function diagram({ scene, boxes, links, vertical = false, centre, legend, onPoint }) {
  const curves = links.map((link) => curve(link, vertical));
  const world = h(".world", svg("svg", curves), boxes.map(placed));
  const bounds = boundsOf(boxes);
  const frame = h(
    ".diagram",
    { "data-mount": true, onmount: mount, onpointerdown: drag, onkeydown: onKey },
    world,
    h(".legend", legend),
    h(
      ".zoom",
      h("button", { "aria-label": "Zoom out", onclick: () => zoom(1 / ZOOM_STEP) }, "−"),
      h("button", { onclick: () => fit(SMALLEST) }, "Fit"),
      h("button", { "aria-label": "Zoom in", onclick: () => zoom(ZOOM_STEP) }, "+"),
    ),
  );
  frame.addEventListener("wheel", onWheel, { passive: false });

  function placed(box) {
    const { element, key, x, y, width, height } = box;
    const size = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
    Object.assign(element.style, size);
    element.dataset.key = key;
    element.addEventListener("pointerenter", () => highlight(key));
    element.addEventListener("pointerleave", () => highlight(null));
    element.addEventListener("blur", () => highlight(null));
    element.addEventListener("focus", () => {
      camera.held = box;
      if (!element.matches(":focus-visible")) return;
      highlight(key);
      reveal([box]);
    });
    return element;
  }

  function highlight(key) {
    links.forEach((link, at) =>
      curves[at].classList.toggle("lit", [link.from, link.to].includes(key)),
    );
    onPoint?.(key);
  }

  function mount() {
    if (camera.scene !== scene) {
      camera = { scene };
      fit(SMALLEST_READABLE);
    } else {
      // The card that was last used stays where it is, however the rest has moved.
      const held = boxes.find((box) => box.key === camera.held?.key);
      if (held)
        move((camera.held.x - held.x) * camera.scale, (camera.held.y - held.y) * camera.scale);
      camera.held = held;
      move(0, 0);
      const added = boxes.filter((box) => !camera.keys.has(box.key));
      if (held && added.length) glide(() => makeRoom([held, ...added]));
    }
    camera.keys = new Set(boxes.map((box) => box.key));
  }

  function makeRoom(wanted) {
    const scale = fittingScale();
    if (scale >= camera.scale) reveal(boxes);
    else if (scale < SMALLEST_READABLE) reveal(wanted);
    else fit(SMALLEST_READABLE);
  }

  // The pause keeps a card under the pointer for the second half of a double click.
  function glide(change) {
    const before = world.style.transform;
    change();
    const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 250;
    const timing = { delay: 250, duration, easing: "ease-out", fill: "backwards" };
    world.animate({ transform: [before, world.style.transform] }, timing);
  }

  function fittingScale() {
    const width = (frame.clientWidth - 2 * MARGIN) / bounds.width;
    return Math.min(1, width, (frame.clientHeight - 3 * MARGIN) / bounds.height);
  }

  function fit(smallest) {
    const [width, height] = [frame.clientWidth, frame.clientHeight - MARGIN];
    const scale = Math.max(smallest, fittingScale());
    const middle = boundsOf([centre ?? bounds]);
    const offset = (room, start, size, wanted) => {
      if (size * scale <= room - MARGIN) return (room - size * scale) / 2 - start * scale;
      const [first, last] = [MARGIN - start * scale, room - MARGIN - (start + size) * scale];
      return Math.min(first, Math.max(last, room / 2 - wanted * scale));
    };
    camera.scale = scale;
    camera.x = offset(width, bounds.x, bounds.width, middle.x + middle.width / 2);
    camera.y = offset(height, bounds.y, bounds.height, vertical ? -Infinity : middle.y);
    move(0, 0);
  }

  function move(right, down) {
    camera.x += right;
    camera.y += down;
    const shift = `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px)`;
    world.style.transform = `${shift} scale(${camera.scale})`;
  }

  function reveal(wanted) {
    const { x, y, width, height } = boundsOf(wanted);
    const shift = (start, size, room) =>
      Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - size * camera.scale));
    move(
      shift(camera.x + x * camera.scale, width, frame.clientWidth),
      shift(camera.y + y * camera.scale, height, frame.clientHeight),
    );
  }

  function zoom(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const scale = Math.min(LARGEST, Math.max(SMALLEST, camera.scale * factor));
    const growth = scale / camera.scale - 1;
    camera.scale = scale;
    move((camera.x - x) * growth, (camera.y - y) * growth);
  }

  function onWheel(event) {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return move(-event.deltaX, -event.deltaY);
    const { left, top } = frame.getBoundingClientRect();
    zoom(ZOOM_STEP ** (-event.deltaY / 60), event.clientX - left, event.clientY - top);
  }

  function drag(start) {
    if (start.button !== 0) return;
    let last = start;
    const ended = new AbortController();
    const until = { signal: ended.signal };
    const onMove = (event) => {
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === start && Math.hypot(right, down) < DRAG_PIXELS) return;
      // With the pointer captured, the card under it gets no click.
      frame.setPointerCapture(event.pointerId);
      move(right, down);
      last = event;
    };
    window.addEventListener("pointermove", onMove, until);
    for (const end of ["pointerup", "pointercancel"]) {
      window.addEventListener(end, () => ended.abort(), until);
    }
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = boxes.find((box) => box.element === event.target);
    if (from && ARROWS[event.key]) nearest(boxes, from, ARROWS[event.key])?.element.focus();
    else if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP);
    else if (event.key === "-") zoom(1 / ZOOM_STEP);
    else if (event.key === "0") fit(SMALLEST);
    else return;
    event.preventDefault();
  }

  return frame;
}

/** Lets an arrow key pressed anywhere on the page step into the drawing. */
document.addEventListener("keydown", (event) => {
  if (!ARROWS[event.key] || event.altKey || event.target !== document.body) return;
  (document.querySelector(".card.focus") ?? document.querySelector(".card"))?.focus();
});

function nearest(boxes, from, [right, down]) {
  let [best, shortest] = [null, Infinity];
  for (const box of boxes.filter((box) => box.element.tabIndex >= 0)) {
    const x = box.x + box.width / 2 - from.x - from.width / 2;
    const y = box.y + box.height / 2 - from.y - from.height / 2;
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    const distance = ahead + aside * (down ? 4 : 0.5);
    if (ahead > 20 && distance < shortest) [best, shortest] = [box, distance];
  }
  return best;
}

function boundsOf(boxes) {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

function curve({ points, label, possible, weight = 1, text }, vertical) {
  const along = vertical ? 1 : 0;
  const [before, tip] = points.slice(-2);
  const forward = Math.sign(tip[along] - before[along]) || 1;
  const size = 4 + weight;
  const base = tip.with(along, tip[along] - forward * size * 1.4);
  const path = [...points.slice(1, -1), base].map((to, at) => {
    const middle = (points[at][along] + to[along]) / 2;
    return `C${points[at].with(along, middle)} ${to.with(along, middle)} ${to}`;
  });
  const corners = [-0.7, 0.7].map((side) => base.with(1 - along, base[1 - along] + side * size));
  const [x, y] = [0, 1].map((axis) => (points[0][axis] + points[1][axis]) / 2);
  return svg(
    "g.link",
    { "data-label": label, is: { possible } },
    svg("path", { d: `M${points[0]}${path.join("")}`, "stroke-width": 0.5 + weight }),
    svg("polygon", { points: [tip, ...corners].join(" ") }),
    text && svg("text", { x, y }, text),
  );
}

export function legendOf(links) {
  const labels = new Set(links.filter((link) => !link.possible).map((link) => link.label));
  return [
    [...labels].map((label) => h("span", { "data-label": label }, label.replaceAll("_", " "))),
    links.some((link) => link.possible) && h("span.possible", "possible, not proven"),
  ];
}
