// Elements are only ever made from strings as text, never as HTML, so no word can become markup.

export const byId = (id) => document.getElementById(id);

export function element(name, attributes = {}, ...children) {
  return filled(document.createElement(name), attributes, children);
}

export function shape(name, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replace a node's children. Lists are flattened, and `false`, `null` and "" are left out. */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const emptiness = (...text) => element("p", { class: "empty" }, text);
export const code = (text) => element("code", {}, text);
export const badge = (kind) => element("span", { class: `badge ${kind}` }, kind);

export function withQuery(address, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== "")).toString();
  return query ? `${address}?${query}` : address;
}

export const link = (view, parameters, ...text) => element("a", { href: withQuery(`#${view}`, parameters) }, text);

/** So that no character of it is special in a query. */
export const literal = (text) => text.replace(/[\\*|&\s]/g, "\\$&");

export const get = (call, parameters) => answer(withQuery(`api/${call}`, parameters));

export function post(call, body = {}) {
  return answer(`api/${call}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

async function answer(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The workbench does not answer. Start fstmorph serve again.");
  });
  const body = await response.json().catch(() => ({ error: `The workbench failed with status ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

export function showFault(error) {
  byId("fault").hidden = !error;
  byId("fault").textContent = error?.message ?? "";
}

/** A function that waits for a promise, and never returns if it has been called again meanwhile. */
export function latestOnly() {
  let latest;
  return (promise) => {
    latest = promise;
    return new Promise((resolve, reject) => {
      promise.then((value) => latest === promise && resolve(value), (error) => latest === promise && reject(error));
    });
  };
}

/** A button that adds further pages to a list. `addPage` resolves to whether there are still more. */
export function moreButton(addPage) {
  async function click({ currentTarget: button }) {
    button.disabled = true;
    try {
      button.hidden = !(await addPage());
    } finally {
      button.disabled = false;
    }
  }
  return element("button", { type: "button", class: "more", click }, "Show more");
}

export function table(kind, headings, body) {
  const head = element("thead", {}, element("tr", {}, headings.map((heading) => element("th", {}, heading))));
  return element("table", { class: kind }, headings.some(Boolean) && head, body);
}

export const cell = (kind, ...children) => element("td", { class: kind }, children);

export function morphs(pieces) {
  return element("bdi", { class: "morphs" }, pieces.map((piece) => element("span", {}, piece)));
}

const oneLine = (text) => text.replace(/\s+/g, " ");

export function hitRow(hit, withPlace) {
  const place = `${hit.file}:${hit.line}:${hit.column}`;
  const isRightToLeft = /^[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u.test(hit.match);
  return element("div", { class: "hit", title: place },
    withPlace && element("span", { class: "place" }, element("span", {}, place.split("/").at(-1))),
    element("span", { class: "line", dir: isRightToLeft ? "rtl" : "ltr" },
      element("span", { class: "left" }, element("span", {}, oneLine(hit.left))),
      element("mark", { title: hit.lemma }, oneLine(hit.match)),
      element("span", { class: "right" }, oneLine(hit.right))));
}
