import { badge, byId, cell, code, element, emptiness, fill, get, latestOnly, link, table } from "./common.js";

const latest = latestOnly();

export async function showTable({ lemma }, about) {
  const place = byId("grids");
  if (!about.generates) return fill(place, emptiness("This model has no generator. Build one with ", code("--tables"), "."));
  if (!lemma) return fill(place, emptiness("Type a lemma to see all its forms."));
  const found = await latest(get("table", { lemma }));
  fill(place, found.grids.length ? found.grids.map((one) => grid(found.lemma, one)) : emptiness(`No tier has forms of “${lemma}”.`));
}

export function grid(lemma, { shared, tiers, columns, sections }) {
  const forms = (words) => cell("", words.map((word, place) => [place > 0 && ", ", link("path", { word }, element("bdi", {}, word))]));
  const row = ({ label, cells }) => element("tr", {}, element("th", { class: "tags", scope: "row" }, label), cells.map(forms));
  return element("div", { class: "card" },
    element("h2", {}, element("bdi", {}, lemma), " ", element("span", { class: "tags" }, shared.join(" ")), " ", tiers.map(badge)),
    table("grid", ["", ...columns], sections.map((rows) => element("tbody", {}, rows.map(row)))));
}
