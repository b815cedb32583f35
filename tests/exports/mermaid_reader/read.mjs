// Parses the flowchart on standard input and prints the captions and arrows that Mermaid found.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

const text = readFileSync(0, "utf8");
await mermaid.parse(text);
const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);

// Mermaid keeps `#35;` in this form until it draws.
const decoded = (caption) => caption.replace(/\ufb02°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));
const captionOf = (id) => decoded(db.getVertices().get(id).text);
console.log(JSON.stringify({
  nodes: [...db.getVertices().keys()].map(captionOf),
  boxes: db.getSubGraphs().map((box) => decoded(box.title)),
  edges: db.getEdges().map((edge) => [captionOf(edge.start), captionOf(edge.end), decoded(edge.text), edge.stroke]),
}));
