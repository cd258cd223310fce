// The address holds the view and its form, as in #search?q=Haus, so that reloading and going back work.

import { byId, counted, get, showFault, withQuery } from "./common.js";
import { showGold } from "./gold.js";
import { showClasses, showRules, showSignatures } from "./learned.js";
import { showPath } from "./path.js";
import { showSearch } from "./search.js";
import { showTable } from "./table.js";
import { showText } from "./text.js";

const VIEWS = {
  text: showText, table: showTable, path: showPath, rules: showRules,
  signatures: showSignatures, classes: showClasses, search: showSearch, gold: showGold,
};
const about = get("about");
const formOf = (view) => byId(`${view}-view`).querySelector("form");
const tabOf = (view) => document.querySelector(`nav a[href^="#${view}"]`);

async function route() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const view = Object.hasOwn(VIEWS, name) ? name : "text";
  const parameters = Object.fromEntries(new URLSearchParams(query));
  for (const other in VIEWS) {
    byId(`${other}-view`).hidden = other !== view;
    tabOf(other).ariaCurrent = other === view ? "page" : null;
  }
  tabOf(view).href = withQuery(`#${view}`, parameters);
  for (const field of formOf(view).querySelectorAll("input, select")) {
    if (field.type === "checkbox") field.checked = field.name in parameters;
    else field.value = parameters[field.name] ?? field.options?.[0]?.value ?? "";
  }
  formOf(view).elements[0].focus();
  showFault(null);
  await VIEWS[view](parameters, await about);
}

for (const view in VIEWS) {
  const form = formOf(view);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const address = withQuery(`#${view}`, Object.fromEntries(new FormData(form)));
    if (address !== location.hash) history.pushState(null, "", address);
    route();
  });
  // Submitting moves the focus, which would stop the arrow keys halfway through a list. So with keys it takes Enter.
  let isByKey = false;
  form.addEventListener("pointerdown", () => (isByKey = false));
  form.addEventListener("keydown", (event) => {
    isByKey = true;
    if (event.key !== "Enter" || !event.target.matches("select")) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("change", ({ target }) => {
    if (target.matches("select, [type=checkbox]") && !(isByKey && form.elements.length > 1)) form.requestSubmit();
  });
}
for (const input of document.querySelectorAll("input")) {
  Object.assign(input, { spellcheck: false, autocomplete: "off", autocapitalize: "off" });
}
addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showFault(event.reason);
});
about.then(({ model, index }) => {
  byId("about").textContent = index ? `${model} · ${index.name}, ${counted(index.words, "word")}` : model;
  document.title = `${model} · fstmorph`;
});
route();
