// Lays a directed graph out in rows, so that most links point down and few cross.

const SWEEPS = 8;
const LANE = 10;

/**
 * Gives each box `x` and `y`, and each link `points`. Boxes are `{key, width, height}` and links
 * `{from, to}`. `order` says which boxes belong higher, where the links alone do not.
 */
export function layOut(boxes, links, { order, gapX, gapY, perRow = Infinity }) {
  const byKey = new Map(boxes.map((box) => [box.key, box]));
  const rowOf = assignRows(order ?? downwardOrder([...byKey.keys()], links), links, perRow);
  const rows = [];
  const addTo = (row, item) => {
    (rows[row] ??= []).push(Object.assign(item, { row, above: [], below: [] }));
    return item;
  };
  for (const box of boxes) addTo(rowOf.get(box.key), box);

  // A link that skips rows gets a narrow lane in each, so that it passes between the cards.
  const chains = new Map();
  for (const link of links) {
    const [top, bottom] = [byKey.get(link.from), byKey.get(link.to)].sort((a, b) => a.row - b.row);
    const chain = [top];
    for (let row = top.row + 1; row < bottom.row; row++) {
      chain.push(addTo(row, { width: LANE - gapX, height: top.height }));
    }
    chain.push(bottom);
    chain.slice(1).forEach((item, at) => {
      item.above.push(chain[at]);
      chain[at].below.push(item);
    });
    chains.set(link, top.key === link.from ? chain : chain.reverse());
  }

  let y = 0;
  for (const row of rows) {
    for (const item of row) item.y = y;
    y += Math.max(...row.map((item) => item.height)) + gapY;
    pack(row, () => 0, gapX);
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const side = sweep % 2 ? "below" : "above";
    for (const row of side === "above" ? rows : rows.toReversed()) {
      const pull = (item) => mean(sweep < SWEEPS - 2 ? item[side] : [...item.above, ...item.below]);
      const wanted = new Map(row.map((item) => [item, pull(item) ?? middle(item)]));
      row.sort((a, b) => wanted.get(a) - wanted.get(b));
      pack(row, (item) => wanted.get(item) * (perRow < Infinity ? 0.3 : 1), gapX);
    }
  }
  for (const link of links) {
    link.points = pointsAlong(chains.get(link));
  }
}

/** Users before what they use. In a cycle, whichever uses the rest most goes first. */
export function downwardOrder(keys, links) {
  const order = [];
  for (const left = new Set(keys); left.size; left.delete(order.at(-1))) {
    const flows = new Map([...left].map((key) => [key, { key, in: 0, out: 0 }]));
    for (const { from, to, count = 1 } of links) {
      if (!left.has(from) || !left.has(to)) continue;
      flows.get(from).out += count;
      flows.get(to).in += count;
    }
    const share = (flow) => (flow.in ? flow.out / (flow.in + flow.out) : 1);
    order.push([...flows.values()].reduce((a, b) => (share(b) > share(a) ? b : a)).key);
  }
  return order;
}

function assignRows(order, links, perRow) {
  const rowOf = new Map();
  const sizes = [];
  const joined = (key) =>
    links.flatMap(({ from, to }) => (from === key ? [to] : to === key ? [from] : []));
  // From the bottom up, so that each box sits just above what it uses; loners fill the gaps.
  const loners = order.filter((key) => !joined(key).length);
  for (const key of [...order.toReversed().filter((key) => !loners.includes(key)), ...loners]) {
    let row = Math.max(-1, ...joined(key).map((other) => rowOf.get(other) ?? -1)) + 1;
    while (sizes[row] >= perRow) row++;
    sizes[row] = (sizes[row] ?? 0) + 1;
    rowOf.set(key, row);
  }
  return new Map([...rowOf].map(([key, row]) => [key, sizes.length - 1 - row]));
}

const middle = (item) => item.x + item.width / 2;

function mean(items) {
  return items.length ? items.reduce((sum, item) => sum + middle(item), 0) / items.length : null;
}

/** Puts a row's items, in order, as near to their wanted middles as they can get together. */
function pack(row, wanted, gap) {
  const blocks = [];
  for (const item of row) {
    let block = { items: [item], width: item.width + gap, x: wanted(item) - item.width / 2 };
    while (blocks.length && blocks.at(-1).x + blocks.at(-1).width > block.x) {
      const left = blocks.pop();
      const items = [...left.items, ...block.items];
      const sum = left.x * left.items.length + (block.x - left.width) * block.items.length;
      block = { items, width: left.width + block.width, x: sum / items.length };
    }
    blocks.push(block);
  }
  for (let { items, x } of blocks) {
    for (const item of items) [item.x, x] = [x, x + item.width + gap];
  }
}

function pointsAlong(chain) {
  const [first, last] = [chain[0], chain.at(-1)];
  const down = first.y <= last.y;
  const edge = (item, bottom) => item.y + (bottom ? item.height : 0);
  // Links meet a card on the side that they come from, so that their arrows stay apart.
  const port = (item, other) =>
    middle(item) + Math.tanh((middle(other) - middle(item)) / 420) * item.width * 0.42;
  const lanes = chain.slice(1, -1).flatMap((lane) => [
    [middle(lane), edge(lane, !down)],
    [middle(lane), edge(lane, down)],
  ]);
  const shift = down ? 0 : 12;
  return [
    [port(first, chain[1]) + shift, edge(first, down)],
    ...lanes,
    [port(last, chain.at(-2)) + shift, edge(last, !down)],
  ];
}
