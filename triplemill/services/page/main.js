// Switches between the views, and starts the page.

import { request } from "./api.js";
import "./cypher.js";
import { action, byId, markCurrent, saveAs } from "./dom.js";
import { showMap } from "./map.js";
import { search } from "./search.js";
import { refreshStatus } from "./status.js";
import "./uploads.js";

const links = document.querySelector("nav");

function showView() {
  const chosen = [...links.children].find(({ hash }) => hash === location.hash) ?? links.children[0];
  markCurrent(links, chosen);
  for (const { hash } of links.children) byId(`${hash.slice(1)}-view`).hidden = hash !== chosen.hash;
  if (chosen.hash === "#map") return showMap();
}

addEventListener("hashchange", action(showView));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  location.hash = "explore";
  showView();
  byId("search-text").select();
  byId("search-text").focus();
});
byId("export").onsubmit = action(async ({ submitter }) => {
  const format = byId("export-format").value;
  submitter.textContent = "Exporting…";
  try {
    saveAs(`graph.${format}`, await (await request(`export?format=${format}`)).blob());
  } finally {
    submitter.textContent = "Download RDF";
  }
});

action(showView)();
action(async () => {
  await search();
  const { entities } = await refreshStatus();
  byId("drawing-note").textContent = entities
    ? "Find an entity to draw its neighbourhood."
    : "The graph is empty. Drop files on this page to fill it.";
  if (!entities && !location.hash) location.hash = "documents";
})();
