// The user's own queries, answered as a table or a drawing.

import { call, request } from "./api.js";
import { action, byId, counted, element, latestOnly, saveAs, shortened } from "./dom.js";
import { Drawing } from "./drawing.js";

const MOST_ROWS = 1000;
const MOST_SAVED_ROWS = 1_000_000;
const MOST_NODES = 300;
const MOST_EDGES = 600;
const EXAMPLES = {
  "Who was born where, and who says so": `MATCH (person)<-[:REFERS_TO]-(m)-[c:CLAIMS {relation: 'PLACE_OF_BIRTH'}]->()-[:REFERS_TO]->(place),
      (m)-[:IN_DOCUMENT]->(d)
RETURN person.name AS person, place.name AS place, c.sentence AS evidence, d.id AS document LIMIT 100`,
  "People and their facts, drawn": "MATCH (person:Person)-[fact]->(other)\nRETURN person, fact, other LIMIT 40",
  "The best-connected entities": `MATCH (e:Entity)-[fact]-(:Entity)
RETURN e.name AS name, e.type AS type, count(fact) AS facts ORDER BY facts DESC LIMIT 25`,
  "Facts by relation": `MATCH (:Entity)-[fact]->()
RETURN type(fact) AS relation, count(*) AS facts ORDER BY facts DESC`,
};
const nextSignal = latestOnly();
const [editor, note, style] = ["query-text", "query-note", "result-style"].map(byId);
const drawing = new Drawing(byId("query-drawing"));
let result;

async function run() {
  const signal = nextSignal();
  result = undefined;
  render();
  note.textContent = "Running…";
  const json = { query: editor.value, limit: MOST_ROWS, element_ids: true };
  result = await call("cypher", { json, signal }).finally(() => {
    if (!signal.aborted) note.textContent = "";
  });
  result.graph = graphOf(result.rows);
  style.value = result.graph.edges.length ? "graph" : "table";
  render();
}

function render() {
  const isDrawn = style.value === "graph";
  byId("query-table").hidden = isDrawn || !result?.rows.length;
  byId("query-drawing").hidden = !isDrawn || !result?.graph.nodes.length;
  if (!result) return;
  const { rows, truncated, graph } = result;
  const notes = [rows.length ? `${truncated ? "The first " : ""}${counted(rows.length, "row")}.` : "No rows."];
  if (isDrawn && graph.nodes.length) {
    drawing.show(graph.nodes, graph.edges);
    if (graph.isCut) notes.push(`At most ${MOST_NODES} nodes and ${MOST_EDGES} edges are drawn.`);
  } else if (isDrawn && rows.length) {
    notes.push("There is nothing to draw. Return nodes with their relationships, or paths.");
  } else if (rows.length) {
    byId("query-table").replaceChildren(table(rows));
  }
  note.textContent = notes.join(" ");
}

function table(rows) {
  const columns = Object.keys(rows[0]);
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = rows.map((row) => line("td", columns.map((name) => cellText(row[name]))));
  return element("table", {}, line("th", columns), ...lines);
}

function cellText(value) {
  const withoutIds = (_, each) => (each?.element_id || each?.start ? (each.properties ?? each) : each);
  const text = typeof value === "string" ? value : value === null ? "" : JSON.stringify(value, withoutIds);
  return shortened(text, 1000);
}

function graphOf(rows) {
  const [nodes, edges] = [new Map(), new Map()];
  const visit = (value) => {
    if (value?.element_id && value.labels && value.properties) {
      const { name, title, id, type } = value.properties;
      const shown = String(name ?? title ?? id ?? value.labels[0]);
      const kind = value.labels.includes("Entity") ? type : "";
      nodes.set(value.element_id, { id: value.element_id, name: shown, type: kind });
    } else if (value?.start && value.type && value.properties) {
      const relation = String(value.properties.relation ?? value.type);
      const id = `${value.start} ${relation} ${value.end}`;
      edges.set(id, { id, from: value.start, to: value.end, relation });
    } else if (value && typeof value === "object") {
      Object.values(value).forEach(visit);
    }
  };
  visit(rows);
  const drawn = new Map([...nodes].slice(0, MOST_NODES));
  const between = [...edges.values()].filter(({ from, to }) => drawn.has(from) && drawn.has(to));
  const isCut = nodes.size > MOST_NODES || between.length > MOST_EDGES;
  return { nodes: [...drawn.values()], edges: between.slice(0, MOST_EDGES), isCut };
}

byId("examples").append(...Object.entries(EXAMPLES).map(([name, value]) => element("option", { value }, name)));
editor.value = byId("examples").value;
byId("examples").onchange = ({ target }) => (editor.value = target.value);
byId("query").onsubmit = action(run);
style.onchange = render;
editor.onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) byId("query").requestSubmit();
};
byId("save-csv").onclick = action(async () => {
  const json = { query: editor.value, limit: MOST_SAVED_ROWS };
  const rows = await (await request("cypher", { json, headers: { Accept: "text/csv" } })).blob();
  saveAs("rows.csv", new Blob(["\ufeff", rows])); // Without the mark, Excel does not read UTF-8.
});
