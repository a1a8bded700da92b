// The graph's counts and its failed documents, kept current while work is waiting.

import { call } from "./api.js";
import { byId, counted, element, showProblem } from "./dom.js";

const MOST_LISTED = 200;
const POLL_MILLISECONDS = 2000;
let polling;

export const failureItem = ({ source, cause }) =>
  element("li", {}, element("strong", {}, source), element("p", {}, cause));

export async function refreshStatus() {
  const status = await call("status");
  const waiting = status.queued + status.running;
  byId("counts").textContent = [
    counted(status.done, "document"),
    counted(status.entities, "entity", "entities"),
    counted(status.facts, "fact"),
    ...(waiting ? [`${waiting.toLocaleString("en")} waiting`] : []),
  ].join(" · ");
  Object.assign(byId("failed-count"), { hidden: !status.failed, textContent: `${status.failed} failed` });
  byId("retry").hidden = !status.failed;
  byId("failed").replaceChildren(...status.failures.slice(0, MOST_LISTED).map(failureItem));
  byId("failed-note").textContent =
    status.failed > MOST_LISTED
      ? `The first ${MOST_LISTED}. \`triplemill status\` lists them all.`
      : status.failed ? "" : "No document in the graph has failed.";
  clearTimeout(polling);
  if (waiting) polling = setTimeout(poll, POLL_MILLISECONDS);
  return status;
}

const poll = () => Promise.all([refreshStatus(), reportHealth()]).catch(({ message }) => showProblem(message));

async function reportHealth() {
  const { problems } = await (await fetch("health")).json();
  if (problems.length) showProblem(problems.join("\n"));
}

addEventListener("focus", () => byId("counts").textContent && poll());
