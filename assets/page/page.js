"use strict";
const byId = (id) => document.getElementById(id);
const stepper = JSON.parse(byId("stepper").textContent);
const picture = byId("picture");
const svg = picture.querySelector("svg");
const cards = [...svg.querySelectorAll(".step")];
const wires = [...svg.querySelectorAll(".wire")];
const rows = [...document.querySelectorAll("[data-row]")];

// The camera: the point of the picture in the middle, and the pixels to each of its units.
const { x, y, width, height } = svg.viewBox.baseVal;
const READABLE = 0.8;
const MARGIN = 24;
const camera = { x: 0, y: 0, scale: 1 };
const fittingScale = () => Math.min(picture.clientWidth / width, picture.clientHeight / height, 1.25);

function aim(change) {
  Object.assign(camera, change);
  const [across, down] = [picture.clientWidth / camera.scale, picture.clientHeight / camera.scale];
  svg.setAttribute("viewBox", `${camera.x - across / 2} ${camera.y - down / 2} ${across} ${down}`);
}

function fit() {
  aim({ x: x + width / 2, y: y + height / 2, scale: fittingScale() });
}

function pointAt(clientX, clientY) {
  return new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
}

function zoom(factor, about = camera) {
  const scale = Math.min(Math.max(camera.scale * factor, fittingScale() / 2), 4);
  const kept = camera.scale / scale;
  aim({ x: about.x + (camera.x - about.x) * kept, y: about.y + (camera.y - about.y) * kept, scale });
}

const boxesOf = (id) => cards.filter((card) => card.dataset.step === id).map((card) => card.getBoundingClientRect());

// A quest that other steps interrupt is drawn as several boxes. This prefers the one round the step `inner`.
function boxOf(id, inner) {
  const [boxes, [card]] = [boxesOf(id), boxesOf(inner)];
  const isRound = (box) => box.left <= card.left && card.right <= box.right && box.top <= card.top && card.bottom <= box.bottom;
  return (card && boxes.find(isRound)) ?? boxes[0];
}

// Moves only when the card cannot be read where it is, so that stepping does not jolt the picture.
function reveal(box) {
  if (!box) return;
  const view = picture.getBoundingClientRect();
  const inView = box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom;
  if (inView && camera.scale >= READABLE * 0.75) return;
  const [corner, opposite] = [pointAt(box.left, box.top), pointAt(box.right, box.bottom)];
  const scale = Math.max(camera.scale, READABLE);
  // Of a quest too large for the window, show the corner that has its title.
  const middle = (from, to, pixels) => Math.min((from + to) / 2, from + (pixels / 2 - MARGIN) / scale);
  aimWithin(middle(corner.x, opposite.x, view.width), middle(corner.y, opposite.y, view.height), scale);
}

// Stops at the picture's edges, so that no part of the window is wasted.
function aimWithin(wantedX, wantedY, scale) {
  const held = (wanted, from, length, pixels) => {
    const reach = Math.min(pixels / scale, length) / 2;
    return Math.min(Math.max(wanted, from + reach), from + length - reach);
  };
  aim({ x: held(wantedX, x, width, picture.clientWidth), y: held(wantedY, y, height, picture.clientHeight), scale });
}

function mark(id, inner) {
  for (const card of cards) card.classList.toggle("current", card.dataset.step === id);
  for (const row of rows) row.classList.toggle("current", row.dataset.row === id);
  reveal(boxOf(id, inner));
}

// The stepper. An author's ids are looked up as own keys, since one might be `constructor`.
const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);
const last = stepper.frames.length;
const notYet = stepper.is_trace ? "absent" : "ahead";
const HINT = "Drag the picture to move it, and scroll to zoom. Click a line of the story to find its card.";
let position = null;

const isPresent = (id) => {
  const at = position ?? last;
  return (own(stepper.arrivals, id) ?? 0) <= at && at < (own(stepper.departures, id) ?? Infinity);
};

function isWired({ from, to }) {
  return isPresent(from) && isPresent(to) && (own(own(stepper.wires, from), to) ?? 0) <= (position ?? last);
}

function caption() {
  if (position > 0) return stepper.frames[position - 1];
  if (position === 0) return { text: stepper.is_trace ? "The planner starts from here." : "The story begins." };
  const subject = stepper.is_trace ? "how the plan was made, one decision at a time" : "the story played, one step at a time";
  return { text: last ? `Press Next or the right arrow to see ${subject}.` : "", details: [HINT] };
}

// A position of null is the overview, in which the page opens.
function show(wanted) {
  position = wanted === null ? null : Math.min(Math.max(wanted, 0), last);
  for (const card of cards) card.classList.toggle(notYet, !isPresent(card.dataset.step));
  for (const row of rows) row.classList.toggle(notYet, !isPresent(row.dataset.row));
  for (const wire of wires) wire.classList.toggle(notYet, !isWired(wire.dataset));
  const { step, text, badge = "", meaning = "", details = [] } = caption();
  Object.assign(byId("badge"), { textContent: badge, title: meaning });
  byId("why").textContent = text;
  byId("details").textContent = details.join("\n");
  const noun = stepper.is_trace ? "decision" : "step";
  byId("position").textContent = position === null ? `${last} ${noun}${last === 1 ? "" : "s"}` : `${position} of ${last}`;
  Object.assign(byId("scrub"), { max: last, value: position ?? last });
  byId("first").disabled = byId("back").disabled = position === 0 || !last;
  byId("next").disabled = byId("last").disabled = position === last || !last;
  mark(step);
  const panel = document.querySelector("aside");
  if (panel.scrollHeight > panel.clientHeight) panel.querySelector(".current")?.scrollIntoView({ block: "nearest" });
}

const commands = [
  ["first", ["Home"], () => show(0)],
  ["back", ["ArrowLeft"], () => show((position ?? last) - 1)],
  ["next", ["ArrowRight"], () => show((position ?? 0) + 1)],
  ["last", ["End"], () => show(last)],
  ["zoom-in", ["+", "="], () => zoom(1.4)],
  ["zoom-out", ["-"], () => zoom(1 / 1.4)],
  ["fit", ["f", "F"], fit],
];
for (const [id, , run] of commands) byId(id).addEventListener("click", run);
document.addEventListener("keydown", (event) => {
  const command = commands.find(([, keys]) => keys.includes(event.key));
  if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command[2]();
});
byId("scrub").addEventListener("input", (event) => show(Number(event.target.value)));
for (const [at, row] of rows.entries()) {
  const firstStep = () => rows.slice(at).find((later) => !later.classList.contains("quest"))?.dataset.row;
  row.querySelector("button").addEventListener("click", () => mark(row.dataset.row, firstStep()));
}

picture.addEventListener("pointerdown", (event) => picture.setPointerCapture(event.pointerId));
picture.addEventListener("pointermove", (event) => {
  if (!picture.hasPointerCapture(event.pointerId)) return;
  aim({ x: camera.x - event.movementX / camera.scale, y: camera.y - event.movementY / camera.scale });
});
picture.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 400), pointAt(event.clientX, event.clientY));
}, { passive: false });
window.addEventListener("resize", () => aim({}));

// A picture too large to read whole opens at its beginning.
if (fittingScale() >= READABLE / 2) fit();
else aimWithin(x, y, READABLE);
show(null);
