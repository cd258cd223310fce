// A reading's path: a chain of states that wraps like a line of text, with what each arc reads above what it writes.

import { badge, byId, element, emptiness, fill, get, latestOnly, shape } from "./common.js";

const RADIUS = 9, SHORTEST_ARC = 40, LETTER = 8.2, ROW = 104, MARGIN = 28;
const FLAG = /^@[PNRDCU]\.(.*)@$/;
const latest = latestOnly();

export async function showPath({ word }) {
  fill(byId("path-readings"));
  if (!word) return fill(byId("path-picture"), emptiness("Type a word to see its way through the transducer."));
  const { readings } = await latest(get("path", { word }));
  if (!readings.length) return fill(byId("path-picture"), emptiness(`No tier has a path for “${word}”.`));
  const buttons = readings.map((reading) => element("button", {
    type: "button",
    click({ currentTarget }) {
      for (const button of buttons) button.ariaPressed = button === currentTarget;
      draw(reading);
    },
  }, element("bdi", {}, reading.lemma), " ", element("span", { class: "tags" }, reading.tags.join(" "))));
  fill(byId("path-readings"), buttons);
  buttons[0].click();
}

function draw(reading) {
  const width = Math.max(byId("path-picture").clientWidth - 44, 320);
  const parts = [];
  let x = MARGIN, y = ROW / 2;
  parts.push(arrow(x - 24, x - RADIUS, y), state(x, y, 0));
  let source = 0;
  for (const arc of reading.arcs) {
    const flag = arc.reads.match(FLAG);
    const [reads, writes] = flag ? [flag[1], ""] : [arc.reads || "ε", arc.writes || "ε"].map((text) => text.replace(" ", "␣"));
    const length = 2 * RADIUS + Math.max(SHORTEST_ARC, LETTER * Math.max(reads.length, writes.length, weight(arc.weight).length) + 12);
    if (x + length > width - MARGIN && x > MARGIN) {
      parts.push(shape("path", { class: "wrap", d: `M${x},${y + RADIUS}V${y + ROW / 2 + 4}H${MARGIN}V${y + ROW - RADIUS}` }));
      x = MARGIN;
      y += ROW;
      parts.push(state(x, y, source));
    }
    const label = (kind, text, down) => shape("text", { class: text === "ε" ? "nothing" : kind, x: x + length / 2, y: y + down }, text);
    parts.push(shape("g", { class: "arc" },
      arrow(x + RADIUS, x + length - RADIUS, y),
      label(flag ? "flag" : "reads", reads, -10), label("writes", writes, 21), label("weight", weight(arc.weight), 38)));
    x += length;
    parts.push(state(x, y, (source = arc.target)));
  }
  parts.push(shape("circle", { class: "final", cx: x, cy: y, r: RADIUS - 4 }), shape("text", { class: "weight", x, y: y + 38 }, weight(reading.final_weight)));
  const height = y + ROW / 2;
  fill(byId("path-picture"), element("div", { class: "card" },
    element("h2", {}, element("bdi", {}, [reading.lemma, ...reading.tags].join("+")), " ", badge(reading.tier)),
    shape("svg", { class: "path", role: "img", "aria-label": "The path", viewBox: `0 0 ${width} ${height}`, width, height }, parts),
    element("p", { class: "faint" },
      `Each arc reads the symbol above it and writes the one below. ε is nothing, and a flag marks a seam or a condition. The weights add up to ${reading.weight.toFixed(2)}.`)));
}

const weight = (value) => (value ? String(Number(value.toFixed(2))) : "");
const arrow = (start, end, y) => shape("path", { class: "arrow", d: `M${start},${y}H${end}m-6,-4l6,4l-6,4` });
const state = (cx, cy, place) => shape("circle", { class: "state", cx, cy, r: RADIUS }, shape("title", {}, `state ${place}`));
