// A text with each word's morphs, lemma and tags beneath it, and all readings of the chosen word beside it.

import { badge, byId, cell, element, emptiness, fill, latestOnly, link, literal, morphs, number, post, showFault, table } from "./common.js";

const field = byId("text-view").querySelector("textarea");
const latest = latestOnly();
const tierOf = (word) => word.readings[0]?.tier ?? "unknown";
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;
let build, timer;

field.value = sessionStorage.text ?? "";
field.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(analyse, 150);
});

export function showText(_, about) {
  const isFirstVisit = !build;
  build = about;
  return isFirstVisit && analyse();
}

async function analyse() {
  const text = field.value.toWellFormed();
  const { tokens, words } = await latest(post("analyse", { text }));
  sessionStorage.text = text;
  showFault(null);
  // Offsets count code points.
  const characters = Array.from(text);
  const lines = [[]];
  const tiers = new Map(Object.keys(build.meanings).map((tier) => [tier, 0]));
  let reached = 0;
  for (const token of [...tokens, { start: characters.length }]) {
    characters.slice(reached, token.start).join("").split(/\n+/).forEach((gap, place) => {
      if (place) lines.push([]);
      if (gap.trim()) lines.at(-1).push(element("span", { class: "gap" }, gap.trim()));
    });
    if (!token.word) break;
    const word = words[token.word];
    lines.at(-1).push(gloss(token, word));
    tiers.set(tierOf(word), (tiers.get(tierOf(word)) ?? 0) + 1);
    reached = token.end;
  }
  const hint = emptiness("Each word's morphs, lemma and tags will appear here.");
  fill(byId("glosses"), tokens.length ? lines.map((line) => element("p", { dir: "auto" }, line)) : hint);
  fill(byId("legend"), [...tiers].map(([tier, count]) => count > 0 && element("span", {}, badge(tier), ` ${number(count)}`)));
  byId("word").hidden = true;
  byId("glosses").querySelector("button")?.click();
}

function gloss(token, word) {
  function choose({ currentTarget }) {
    byId("glosses").querySelector(".chosen")?.classList.remove("chosen");
    currentTarget.classList.add("chosen");
    describe(token, word);
  }
  return element("button", { type: "button", class: `gloss ${tierOf(word)}`, click: choose, focus: choose },
    morphs(word.morphs),
    element("bdi", { class: "lemma" }, token.lemma),
    element("span", { class: "tags" }, word.readings[0]?.tags.join(" ") || "–"));
}

function describe(token, word) {
  const parts = word.readings[0]?.parts ?? [];
  const fact = (name, ...value) => [element("dt", {}, name), element("dd", {}, value)];
  const rows = word.readings.map(({ lemma, tags, weight }) => element("tr", {},
    cell("", build.generates ? link("table", { lemma }, lemma) : lemma),
    cell("tags", tags.join(" ")),
    cell("number", weight.toFixed(2))));
  byId("word").hidden = false;
  fill(byId("word"),
    element("h2", {}, element("bdi", {}, token.word), " ", badge(tierOf(word))),
    element("p", { class: "faint" }, sentence(build.meanings[tierOf(word)] ?? "no tier has a reading")),
    element("dl", {},
      fact("Morphs", morphs(word.morphs)),
      parts.length > 0 && fact("Parts", parts.map((part) => part.text).join(" + ")),
      word.phones && fact("Sounds", word.phones)),
    rows.length > 0 && table("readings", ["Lemma", "Tags", "Weight"], element("tbody", {}, rows)),
    element("p", { class: "links" },
      rows.length > 0 && link("path", { word: token.word }, "Path"),
      build.index && link("search", { q: `lemma:${literal(token.lemma)}` }, "In the corpus"),
      link("gold", { text: `^${token.word}$`, state: "all" }, "Correct it")));
}
