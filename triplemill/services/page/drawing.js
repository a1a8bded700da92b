// A graph drawn by vis-network. It paints labels on a canvas, so they are never markup.

import { counted, element, shortened } from "./dom.js";

export const COLOURS = {
  Person: "#e8833a",
  Organization: "#3b7dd8",
  Place: "#2f9e6e",
  Date: "#9a6fd0",
  Quantity: "#d0558c",
  Thing: "#b59b1e",
};
const OTHER_COLOUR = "#8a94a3";
const SETTLING_STEPS = 300;
const OPTIONS = {
  layout: { randomSeed: 1, improvedLayout: false },
  nodes: { shape: "dot", size: 11, font: { size: 15, color: "#1c2430", strokeWidth: 4 } },
  edges: {
    arrows: { to: { enabled: true, scaleFactor: 0.5 } },
    color: { color: "#aab2be", highlight: "#1f5fbf" },
    smooth: { type: "curvedCW" },
    font: { size: 11, color: "#566172", align: "middle" },
  },
  physics: {
    barnesHut: { springLength: 130, gravitationalConstant: -12000, centralGravity: 0.5, springConstant: 0.05, damping: 0.25 },
  },
};

export const readable = (relation) => relation.toLowerCase().replaceAll("_", " ");

export function dot(type) {
  const made = element("span", { className: "dot" });
  made.style.background = COLOURS[type] ?? OTHER_COLOUR;
  return made;
}

export class Drawing {
  #nodes = new vis.DataSet();
  #edges = new vis.DataSet();
  #container;
  #network;

  constructor(container, { onNode, onEdge } = {}) {
    this.#container = container;
    this.#network = new vis.Network(container, { nodes: this.#nodes, edges: this.#edges }, OPTIONS);
    container.firstChild.tabIndex = -1; // The lists beside it do the same by keyboard.
    this.#network.on("click", ({ nodes, edges }) => {
      if (nodes.length) onNode?.(nodes[0]);
      else if (edges.length) onEdge?.(edges[0]);
    });
    this.#network.on("stabilizationIterationsDone", () => {
      this.#network.setOptions({ physics: false });
      this.#network.fit();
    });
    new ResizeObserver(() => {
      this.#network.redraw();
      this.#network.fit();
    }).observe(container);
  }

  /** Nodes are {id, name, type}, and edges {id, from, to, relation, inferred}. Those that stay keep their place. */
  show(nodes, edges) {
    const isGrowing = nodes.some(({ id }) => !this.#nodes.get(id));
    const placed = this.#network.getPositions();
    replace(this.#edges, fannedOut(edges));
    replace(
      this.#nodes,
      nodes.map(({ id, name, type }, at) => ({
        id,
        ...(placed[id] ?? beyondNeighbour(id, edges, placed, at)),
        label: shortened(name, 40),
        color: COLOURS[type] ?? OTHER_COLOUR,
      })),
    );
    this.#container.ariaLabel = `${counted(nodes.length, "node")} and ${counted(edges.length, "edge")}`;
    if (isGrowing) {
      this.#network.setOptions({ physics: true });
      this.#network.stabilize(SETTLING_STEPS);
    }
  }

  selectEdge(id) {
    this.#network.selectEdges(this.#edges.get(id) ? [id] : []);
  }
}

/** A new node starts outside the drawing, or it would settle in a tangle. */
function beyondNeighbour(id, edges, placed, angle) {
  const edge = edges.find(({ from, to }) => (from === id && placed[to]) || (to === id && placed[from]));
  const near = edge && (placed[edge.from] ?? placed[edge.to]);
  return near && { x: 1.6 * near.x + 40 * Math.cos(angle), y: 1.6 * near.y + 40 * Math.sin(angle) };
}

/** Edges between the same two nodes bend apart, and only the first pulls them together. */
function fannedOut(edges) {
  const counts = new Map();
  return edges.map(({ relation, id, from, to, inferred }) => {
    const pair = [from, to].sort().join(" ");
    const rank = counts.get(pair) ?? 0;
    counts.set(pair, rank + 1);
    const type = from < to === Boolean(rank % 2) ? "curvedCW" : "curvedCCW";
    const smooth = { type, roundness: 0.16 * Math.ceil(rank / 2) };
    return { id, from, to, label: shortened(readable(relation), 23), smooth, dashes: Boolean(inferred), physics: !rank };
  });
}

function replace(set, items) {
  const kept = new Set(items.map(({ id }) => id));
  set.remove(set.getIds().filter((id) => !kept.has(id)));
  set.update(items);
}
