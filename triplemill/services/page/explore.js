// An entity's neighbourhood, as a drawing and as a list. Facts come a page at a time, surest first.

import { call } from "./api.js";
import { action, byId, counted, element, latestOnly, markCurrent } from "./dom.js";
import { COLOURS, Drawing, dot, readable } from "./drawing.js";
import { hideEvidence, showEvidence } from "./evidence.js";

const FACTS_PER_PAGE = 25;
const MOST_DRAWN = 300;
const nextSignal = latestOnly();
const slider = byId("confidence");
/** By id, in the order in which they were last chosen: the entity, its facts so far, and `next_offset`. */
const opened = new Map();
let current;

const factId = ({ subject, relation, object }) => `${subject.id} ${relation} ${object.id}`;
const isSure = (fact) => fact.confidence >= slider.valueAsNumber;
const allFacts = () =>
  new Map([...opened.values()].flatMap(({ facts }) => facts.map((fact) => [factId(fact), fact])));
const drawing = new Drawing(byId("drawing"), {
  onNode: action(expand),
  onEdge: action((id) => showEvidence(allFacts().get(id))),
});

/** Starts a new drawing. */
export async function explore(id) {
  const entity = await fetchEntity(id, 0);
  opened.clear();
  hideEvidence();
  choose(entity);
}

async function expand(id) {
  choose(opened.get(id) ?? (await fetchEntity(id, 0)));
}

async function fetchEntity(id, offset) {
  const signal = nextSignal();
  const query = new URLSearchParams({ offset, limit: FACTS_PER_PAGE });
  byId("entity-note").textContent = "Loading…";
  return call(`entities/${encodeURIComponent(id)}?${query}`, { signal }).catch((error) => {
    if (!signal.aborted) byId("entity-note").textContent = "";
    throw error;
  });
}

function choose(entity) {
  opened.delete(entity.id);
  opened.set(entity.id, (current = entity));
  render();
  byId("entity-name").focus();
}

function render() {
  byId("confidence-shown").value = slider.valueAsNumber.toFixed(2);
  if (!current) return;
  const facts = current.facts.filter(isSure);
  const hasMore = current.next_offset !== null && facts.length === current.facts.length;
  const amount = facts.length
    ? `${hasMore ? "the surest " : ""}${counted(facts.length, "fact")}`
    : `no facts${current.facts.length ? " this sure" : ""}`;
  byId("entity-name").replaceChildren(dot(current.type), current.name);
  byId("entity-note").textContent = [current.type, current.kb_id, amount].filter(Boolean).join(" · ");
  byId("facts").replaceChildren(...facts.map(factItem));
  byId("more-facts").hidden = !hasMore;
  draw();
}

function draw() {
  const sure = [...allFacts().values()].filter(isSure);
  const facts = sure.slice(-MOST_DRAWN);
  const ends = [current, ...facts.flatMap(({ subject, object }) => [subject, object])];
  drawing.show(
    [...new Map(ends.map((entity) => [entity.id, entity])).values()],
    facts.map((fact) => ({
      id: factId(fact),
      from: fact.subject.id,
      to: fact.object.id,
      relation: fact.relation,
      inferred: fact.inferred,
    })),
  );
  const cut = sure.length > facts.length ? `The last ${MOST_DRAWN} facts are drawn. ` : "";
  byId("drawing-note").textContent = `${cut}Click a node to expand it, or an edge for its evidence.`;
}

function factItem(fact) {
  const isOutgoing = fact.subject.id === current.id;
  const other = isOutgoing ? fact.object : fact.subject;
  const relation = isOutgoing ? `${readable(fact.relation)} →` : `← ${readable(fact.relation)}`;
  const support = fact.inferred ? ", inferred" : fact.support > 1 ? `, ${counted(fact.support, "document")}` : "";
  const figures = `${relation} (${fact.confidence.toFixed(2)}${support})`;
  const read = element("button", {}, dot(other.type), other.name, element("span", { className: "quiet" }, figures));
  read.onclick = action(() => {
    markCurrent(byId("facts"), read);
    drawing.selectEdge(factId(fact));
    return showEvidence(fact);
  });
  const open = element("button", { ariaLabel: `Expand ${other.name}` }, "Expand");
  open.onclick = action(() => expand(other.id));
  return element("li", {}, read, open);
}

slider.oninput = render;
byId("more-facts").onclick = action(async () => {
  const { facts } = current;
  const page = await fetchEntity(current.id, current.next_offset);
  choose({ ...page, facts: [...facts, ...page.facts] });
  byId("facts").children[facts.length]?.firstChild.focus();
});
byId("evidence").onkeydown = ({ key }) => {
  if (key !== "Escape") return;
  hideEvidence();
  (byId("facts").querySelector("[aria-current]") ?? byId("entity-name")).focus();
};
byId("legend").append(...Object.keys(COLOURS).map((type) => element("li", {}, dot(type), type)));
