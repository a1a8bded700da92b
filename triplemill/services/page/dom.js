// Every element is built here, and strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const shortened = (text, length) =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export function showProblem(message) {
  byId("problem").textContent = message;
}

/** An event handler whose failure is shown. */
export function action(work) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    showProblem("");
    try {
      await work(event);
    } catch (error) {
      if (error.name !== "AbortError") showProblem(error.message);
    }
  };
}

/** Each call gives a signal and aborts the one before, so a slow answer cannot cover a later one. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export function markCurrent(list, chosen) {
  for (const each of list.querySelectorAll("a, button")) {
    each.ariaCurrent = each === chosen ? "true" : null;
  }
}

/** Resolves to the value of the button that closed the dialog. */
export function ask(dialog) {
  if (!dialog.open) {
    dialog.returnValue = "";
    dialog.showModal();
  }
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
