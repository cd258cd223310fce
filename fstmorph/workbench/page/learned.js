// The build's rules, its signatures, and the tree of its inflection classes.

import { byId, cell, code, counted, element, emptiness, fill, get, latestOnly, moreButton, number, table, withQuery } from "./common.js";
import { grid } from "./table.js";

const PAGE = 30;
const latest = latestOnly();
const noTables = () => emptiness("This build learned from no tables. Build with ", code("--tables"), " to get rules and classes.");
let partsOfSpeech;

async function offerPartsOfSpeech(view, chosen, ...first) {
  const found = await latest((partsOfSpeech ??= get("parts-of-speech")));
  const options = found.map(({ pos, tables }) => element("option", { value: pos }, `${pos} (${counted(tables, "table")})`));
  const select = fill(byId(`${view}-view`).querySelector("select"), first, options);
  if (chosen) select.value = chosen;
  select.hidden = !found.length;
  return found;
}

/** Show the first page of a call that gives a `total` and a list named as the call. */
async function showList(place, call, parameters, headings, row, nothing) {
  const body = element("tbody");
  let skip = 0, total;
  async function addPage() {
    const found = await latest(get(call, { ...parameters, skip, limit: PAGE }));
    body.append(...found[call].flatMap(row));
    total = found.total;
    return (skip += PAGE) < total;
  }
  const hasMore = await addPage();
  const heading = element("h3", {}, counted(total, call.slice(0, -1)));
  fill(place, total ? element("div", { class: "card" }, heading, table("learned", headings, body), hasMore && moreButton(addPage)) : nothing);
}

export async function showRules({ lemma = "", pos = "" }) {
  const place = byId("rule-list");
  const found = await offerPartsOfSpeech("rules", pos, element("option", { value: "" }, "All parts of speech"));
  if (!found.length) return fill(place, noTables());
  const headings = ["Lemmas", "", "Start", "End", "Examples", ""];
  await showList(place, "rules", { lemma, pos }, headings, ruleRows, emptiness(`“${lemma}” is not among the training words.`));
  if (lemma) place.querySelector("td button")?.click();
}

function ruleRows(rule) {
  const example = element("tr", { class: "example", hidden: "" },
    element("td", { colspan: 6 }, element("div", { class: "grids" }, rule.grids.map((one) => grid(rule.lemma, one)))));
  function click({ currentTarget }) {
    currentTarget.ariaExpanded = example.hidden;
    example.hidden = !example.hidden;
  }
  return [element("tr", {},
    cell("number", number(rule.count)), cell("tags", rule.pos),
    cell("", change(rule.start, (text) => (text.includes("…") ? text : `${text}-`))), cell("", change(rule.end, (text) => `-${text}`)),
    cell("faint", rule.examples.join(", ")),
    cell("", element("button", { type: "button", "aria-expanded": "false", click }, "Table"))), example];
}

const affix = (text) => element("bdi", { class: "affix" }, text);

function change(edge, hyphenated) {
  if (edge.new.every((text) => text === edge.old)) return "";
  const shown = (text) => [affix(text ? hyphenated(text) : "Ø"), " "];
  return [edge.old && [shown(edge.old), "→ "], edge.new.map(shown)];
}

export function showSignatures({ text = "" }) {
  const row = (signature) => element("tr", {},
    cell("number", number(signature.count)),
    cell("", signature.patterns.map((pattern) => [affix(pattern), " "])),
    cell("faint", signature.stems.join(", ")));
  const nothing = text
    ? emptiness(`No signature has “${text}”.`)
    : emptiness("This build has no signatures. They are learned from raw text, with ", code("build --corpus"), ".");
  return showList(byId("signature-list"), "signatures", { text }, ["Stems", "Affixes", "Examples"], row, nothing);
}

export async function showClasses({ pos }) {
  const found = await offerPartsOfSpeech("classes", pos);
  const chosen = found.find((one) => one.pos === pos) ?? found[0];
  if (!chosen) return fill(byId("tree"), noTables());
  const sample = chosen.drawn < chosen.tables ? `From an even sample of ${number(chosen.drawn)} tables. ` : "";
  byId("tree-note").textContent = `${sample}Tables that inflect alike join early, and each colour is a class.`;
  fill(byId("tree"), emptiness("Clustering the tables …"));
  const picture = element("img", { src: withQuery("api/dendrogram.svg", { pos: chosen.pos }), alt: `The tree of the classes of ${chosen.pos}` });
  await latest(picture.decode());
  fill(byId("tree"), element("div", { class: "card picture" }, picture));
}
