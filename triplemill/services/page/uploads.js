// Sending files, and following the jobs that they start.

import { call, cypher } from "./api.js";
import { action, ask, byId, counted, element } from "./dom.js";
import { failureItem, refreshStatus } from "./status.js";

const FILES_PER_REQUEST = 20;
const BYTES_PER_REQUEST = 16 * 2 ** 20;
const MOST_BYTES = 255 * 2 ** 20;
const MOST_LISTED = 200;
const POLL_MILLISECONDS = 700;
const NAMES_PER_QUERY = 500;
const HIDDEN = /^(\.|~\$|thumbs\.db$|desktop\.ini$|__macosx$)/i;
const TAKEN = "UNWIND $ids AS id MATCH (:Document {id: id}) RETURN id";

/** One line of progress for any number of jobs. */
class Progress {
  jobs = new Map();
  refused = [];
  #bar = element("progress", { ariaLabel: "Progress" });
  #note = element("p", { role: "status" });
  #failures = element("ul", { className: "failures" });

  constructor(title) {
    byId("uploads").prepend(element("li", {}, element("h3", {}, title), this.#bar, this.#note, this.#failures));
  }

  show(sending = "") {
    const jobs = [...this.jobs.values()];
    const sum = (name) => jobs.reduce((total, job) => total + job[name], 0);
    const waiting = sum("queued") + sum("running");
    const failures = [...this.refused, ...jobs.flatMap((job) => job.failures)];
    if (!sending) Object.assign(this.#bar, { max: sum("total") || 1, value: sum("total") - waiting });
    const counts = `${sum("done")} done, ${sum("failed") + this.refused.length} failed`;
    this.#note.textContent = sending || (waiting ? `${counts}, ${waiting} waiting` : `Finished: ${counts}`);
    this.#failures.replaceChildren(...failures.slice(0, MOST_LISTED).map(failureItem));
    return jobs.filter((job) => job.state === "running");
  }

  async follow() {
    await refreshStatus();
    for (let running = this.show(); running.length; running = this.show()) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      for (const { id } of running.slice(0, 5)) this.jobs.set(id, await call(`jobs/${id}`));
    }
    await refreshStatus();
  }
}

/** Each is {name, file}. The name becomes the document's id. */
async function upload(files) {
  location.hash = "documents";
  if (!files.length) throw new Error("There are no files in that. Drop documents or a folder of them.");
  if (!(await settleClashes(files))) return;
  const progress = new Progress(files.length > 1 ? counted(files.length, "file") : files[0].name);
  let sent = 0;
  for (const batch of batches(files)) {
    progress.show(`Sending and reading: ${sent} of ${counted(files.length, "file")}`);
    try {
      if (batch[0].file.size > MOST_BYTES) throw new Error("The file is over 255 MB. Divide it.");
      const body = new FormData();
      for (const { name, file } of batch) body.append("files", file, name);
      const job = await call("documents", { method: "POST", body });
      progress.jobs.set(job.id, job);
    } catch ({ message }) {
      progress.refused.push(...batch.map(({ name }) => ({ source: name, cause: causeFor(name, message) })));
    }
    sent += batch.length;
  }
  progress.show();
  await progress.follow();
}

/** When no file of a request can be read, the error has a line for each failure. */
function causeFor(name, message) {
  const own = message.split("\n").find((line) => line.startsWith(`${name}:`));
  return own?.slice(name.length + 1).trim() ?? message;
}

/** A browser does not say which folder a file is from, so only the user knows if it is a new version. */
async function settleClashes(files) {
  const taken = new Set();
  for (let at = 0; at < files.length; at += NAMES_PER_QUERY) {
    const ids = files.slice(at, at + NAMES_PER_QUERY).map(({ name }) => name);
    for (const { id } of await cypher(TAKEN, { ids })) taken.add(id);
  }
  let choice = "keep";
  if (taken.size) {
    const others = taken.size > 1 ? ` and ${taken.size - 1} more` : "";
    byId("clash-question").textContent = `The graph already has “${[...taken][0]}”${others}.`;
    choice = await ask(byId("clash-dialog"));
  }
  if (choice === "replace") taken.clear();
  files.forEach((each, at) => {
    if (taken.has(each.name)) each.name = `${new Date().toISOString()}-${at}/${each.name}`;
    taken.add(each.name);
  });
  return Boolean(choice);
}

function* batches(files) {
  let [batch, bytes] = [[], 0];
  for (const each of files) {
    if (batch.length === FILES_PER_REQUEST || (batch.length && bytes + each.file.size > BYTES_PER_REQUEST)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(each);
    bytes += each.file.size;
  }
  yield batch;
}

async function filesIn(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const each of some.filter(({ name }) => !HIDDEN.test(name))) found.push(await filesIn(each));
  }
  return found.flat();
}

const named = (file) => ({ name: file.name, file });

byId("files").onchange = action(({ target }) => {
  const files = [...target.files].map(named);
  target.value = "";
  return upload(files);
});
byId("retry").onclick = action(async () => {
  const job = await call("retry", { method: "POST" });
  const progress = new Progress("Retry");
  progress.jobs.set(job.id, job);
  await progress.follow();
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    // The items are gone once this handler returns.
    const dropped = [...event.dataTransfer.items]
      .filter(({ kind }) => kind === "file")
      .map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : named(item.getAsFile())));
    action(async () => upload((await Promise.all(dropped)).flat()))();
  });
}
