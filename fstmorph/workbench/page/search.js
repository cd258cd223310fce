import { byId, cell, code, counted, element, emptiness, fill, get, hitRow, latestOnly, link, literal, moreButton, number, table, withQuery } from "./common.js";

const PAGE = 50, WIDTH = 90;
const latest = latestOnly();

export async function showSearch(parameters, about) {
  const place = byId("hits");
  byId("syntax").hidden = !about.index || Boolean(parameters.q);
  if (!about.index) {
    return fill(place, emptiness("There is no corpus. Make one with ", code("fstmorph index"), ", and give it to ", code("fstmorph serve --index"), "."));
  }
  fill(place);
  if (!parameters.q) return;
  const { by } = parameters;
  const body = element(by ? "tbody" : "div");
  async function addPage() {
    const { rows, more } = await latest(get("search", { ...parameters, skip: body.children.length, limit: PAGE, width: WIDTH }));
    body.append(...rows.map((row) => (by ? countRow(row, by) : hitRow(row, true))));
    return more;
  }
  const hasMore = await addPage();
  if (!body.children.length) {
    byId("syntax").hidden = false;
    return fill(place, emptiness("No hits."));
  }
  const heading = element("h3", {}, "Counting …");
  const download = element("a", { class: "button", href: withQuery("api/search.csv", parameters), download: "" }, "CSV");
  fill(place, element("div", { class: "card" },
    element("div", { class: "heading" }, heading, !about.index.same_model && element("span", { class: "faint" }, "The index was made with another model."), download),
    by ? table("counts", ["Hits", by], body) : body,
    hasMore && moreButton(addPage)));
  heading.textContent = counted((await get("count", parameters)).count, "hit");
}

function countRow(row, by) {
  const q = row[by].split(" ").map((word) => `${by}:${literal(word)}`).join(" ");
  return element("tr", {}, cell("number", number(row.count)), cell("", by === "file" ? row.file : link("search", { q }, row[by])));
}
