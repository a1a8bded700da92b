// A fact's evidence, highlighted in its documents.

import { cypher } from "./api.js";
import { action, byId, counted, element, latestOnly } from "./dom.js";
import { readable } from "./drawing.js";

const CONTEXT = 300;
// Not GET /documents, which gives a newer version that is still waiting.
const TEXTS = "UNWIND $ids AS id MATCH (d:Document {id: id}) RETURN id, d.title AS title, d.text AS text";
const panel = byId("evidence");
const nextSignal = latestOnly();

export function hideEvidence() {
  nextSignal();
  panel.hidden = true;
}

export async function showEvidence(fact) {
  const ids = [...new Set(fact.evidence.map((claim) => claim.document))];
  const rows = await cypher(TEXTS, { ids }, nextSignal());
  const documents = new Map(rows.map((row) => [row.id, row]));
  const claims = fact.evidence.filter((claim) => documents.has(claim.document));
  const some = fact.support > ids.length && `The surest ${ids.length} of ${counted(fact.support, "document")}.`;
  const standing = fact.inferred ? "Inferred: no document states it, but it follows from these together." : some;
  const note = claims.length ? standing : "Its documents have been deleted.";
  panel.replaceChildren(
    element("h2", {}, `${fact.subject.name} · ${readable(fact.relation)} · ${fact.object.name}`),
    element("p", { className: "quiet" }, note),
    ...claims.map((claim) => citation(claim, documents.get(claim.document))),
  );
  panel.hidden = false;
  panel.scrollTop = 0;
  panel.focus();
}

function citation(claim, { id, title, text }) {
  const letters = Array.from(text); // Spans count code points.
  const quote = element("blockquote", {}, ...highlighted(letters, claim.spans, CONTEXT));
  const whole = element("button", {}, "Show the whole document");
  whole.hidden = quote.textContent === text;
  whole.onclick = action(() => {
    quote.replaceChildren(...highlighted(letters, claim.spans, Infinity));
    whole.remove();
    panel.focus();
    quote.querySelector("mark").scrollIntoView({ block: "center" });
  });
  const name = title ? `${title} (${id})` : id;
  const isWebAddress = /^https?:\/\//i.test(claim.url ?? "");
  const source = isWebAddress
    ? element("a", { href: claim.url, target: "_blank", rel: "noreferrer" }, name)
    : name;
  const pages = claim.pages.length && `, page${claim.pages.length > 1 ? "s" : ""} ${claim.pages.join(", ")}`;
  const confidence = element("span", { className: "quiet" }, ` ${claim.confidence.toFixed(2)}`);
  const reasoning = claim.reasoning && element("p", { className: "quiet" }, `Second opinion: ${claim.reasoning}`);
  return element("article", {}, element("h3", {}, source, pages, confidence), quote, reasoning, whole);
}

function highlighted(letters, spans, context) {
  const text = (start, end) => letters.slice(start, end).join("");
  const between = (start, end, after, before) =>
    end - start <= after + before + 40
      ? text(start, end)
      : `${text(start, start + after)} […] ${text(end - before, end)}`;
  let at = 0;
  const parts = spans.flatMap(({ start, end }) => {
    const lead = between(at, start, at ? context : 0, context);
    at = end;
    return [lead, element("mark", {}, text(start, end))];
  });
  return [...parts, between(at, letters.length, context, 0)];
}
