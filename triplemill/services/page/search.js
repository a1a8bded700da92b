// Finding an entity by name.

import { call } from "./api.js";
import { action, byId, element, latestOnly, markCurrent } from "./dom.js";
import { dot } from "./drawing.js";
import { explore } from "./explore.js";

const PAUSE_MILLISECONDS = 250;
const nextSignal = latestOnly();
const note = byId("search-note");
let typing;

export async function search(offset = 0) {
  clearTimeout(typing);
  const q = byId("search-text").value.trim();
  const signal = nextSignal();
  if (!offset) byId("more-results").hidden = true;
  if (!q) {
    byId("results").replaceChildren();
    note.textContent = "Type part of a name.";
    return;
  }
  note.textContent = "Searching…";
  const page = await call(`entities?${new URLSearchParams({ q, offset })}`, { signal }).finally(() => {
    if (!signal.aborted) note.textContent = "";
  });
  const items = page.entities.map(result);
  if (offset) {
    byId("results").append(...items);
    items[0]?.firstChild.focus();
  } else {
    byId("results").replaceChildren(...items);
    note.textContent = items.length ? "" : `No entity has “${q}” in its name.`;
  }
  byId("more-results").hidden = page.next_offset === null;
  byId("more-results").onclick = action(() => search(page.next_offset));
}

function result(entity) {
  const kind = element("span", { className: "quiet" }, ` ${entity.type}`);
  const button = element("button", {}, dot(entity.type), entity.name, kind);
  button.onclick = action(() => {
    markCurrent(byId("results"), button);
    return explore(entity.id);
  });
  return element("li", {}, button);
}

byId("search").onsubmit = action(async () => {
  await search();
  byId("results").querySelector("button")?.focus();
});
byId("search-text").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(action(() => search()), PAUSE_MILLISECONDS);
};
