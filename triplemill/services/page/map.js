// The graph's places and movements, on a map and as a list.

import { call } from "./api.js";
import { Atlas } from "./atlas.js";
import { action, byId, counted, element, latestOnly, markCurrent, saveAs } from "./dom.js";
import { explore } from "./explore.js";

const MOST_DRAWN = 5000;
const MOST_LISTED = 200;
const nextSignal = latestOnly();
const [canvas, list, filter, detail] = ["map-drawing", "mapped", "map-filter", "map-detail"].map(byId);
const atlas = new Atlas(canvas, (feature) => choose(feature, false));
let features = [];
let towns;

const isMovement = ({ geometry }) => geometry.type === "LineString";
const title = ({ properties: { name, mover, source, goal } }) =>
  name ?? `${mover ? `${mover}: ` : ""}${source} → ${goal}`;

export async function showMap() {
  const signal = nextSignal();
  byId("map-note").textContent = "Loading…";
  const pages = await Promise.all(
    ["places", "movements"].map((path) => call(`${path}?limit=${MOST_DRAWN}`, { signal })),
  );
  features = pages.flatMap((page) => page.features);
  const cut = pages.some((page) => page.next_offset) ? `Up to ${counted(MOST_DRAWN, "place")} and as many movements are drawn. ` : "";
  byId("map-note").textContent = features.length
    ? `${cut}A ring is the middle of a wide region. Towns are from GeoNames.`
    : "No document names a place that is in the gazetteer.";
  detail.replaceChildren();
  render();
  atlas.setTowns((towns ??= await call("basemap")));
}

function render() {
  const wanted = filter.value.trim().toLowerCase();
  const shown = features.filter((feature) => title(feature).toLowerCase().includes(wanted));
  const [movements, places] = [true, false].map((own) => shown.filter((one) => isMovement(one) === own));
  canvas.ariaLabel = `${counted(places.length, "place")} and ${counted(movements.length, "movement")}`;
  list.replaceChildren(...[movements, places].flatMap((own) => own.slice(0, MOST_LISTED).map(item)));
  atlas.show(shown);
}

function item(feature) {
  const country = element("span", { className: "quiet" }, ` ${feature.properties.country ?? ""}`);
  const button = element("button", {}, title(feature), country);
  button.onclick = () => {
    markCurrent(list, button);
    choose(feature, true);
  };
  return element("li", {}, button);
}

function choose(feature, goThere) {
  const { sentence, document: source, confidence, documents } = feature.properties;
  const facts = element("button", {}, "Show its facts");
  facts.onclick = action(() => {
    location.hash = "explore";
    return explore(feature.id);
  });
  const note = (text) => element("p", { className: "quiet" }, text);
  const parts = isMovement(feature)
    ? [element("blockquote", {}, sentence), note(`${source} ${confidence.toFixed(2)}`)]
    : [note(`Named in ${counted(documents, "document")}`), facts];
  detail.replaceChildren(element("h2", {}, title(feature)), ...parts);
  atlas.choose(feature, goThere);
}

filter.oninput = render;
byId("zoom-in").onclick = () => atlas.zoom(2);
byId("zoom-out").onclick = () => atlas.zoom(0.5);
byId("save-geojson").onclick = () =>
  saveAs("map.geojson", new Blob([JSON.stringify({ type: "FeatureCollection", features })]));
