// The exported JSON, as the measure that the other formats are held to.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export const folder = process.argv[2];
export const read = (name) => readFileSync(`${folder}/${name}`, "utf8");
export const plan = JSON.parse(read("plan.json"));
export const steps = new Map(plan.steps.map((step) => [step.id, step]));
export const squeezed = (text) => text.replace(/\s+/g, " ").trim();
export const titleOf = (step) => squeezed(step.text).replace(/\.+$/, "");

const characters = new Map(plan.characters.map((character) => [character.id, character.label]));

/** A line as a player sees it, after its speaker or its kind. */
export function shown({ kind, speaker, text }, part = text) {
  const lead = { objective: "Objective", journal: "Journal" }[kind] ?? characters.get(speaker);
  return squeezed(lead ? `${lead}: ${part}` : part);
}

export const ancestors = (id) => (steps.get(id)?.parents ?? []).flatMap((parent) => [parent, ...ancestors(parent)]);

/** Judges by links, orderings and parents, and not by the `prerequisites` that the scripts were made from. */
export function assertAllowed(order) {
  assert.deepEqual(order.toSorted(), plan.sequence.toSorted(), "each step is played once");
  const [first, last] = [new Map(), new Map()];
  order.forEach((played, time) => {
    for (const id of [played, ...ancestors(played)]) {
      if (!first.has(id)) first.set(id, time);
      last.set(id, time);
    }
  });
  const pairs = [...plan.links.map((it) => [it.from, it.to]), ...plan.orderings.map((it) => [it.before, it.after])];
  for (const [before, after] of pairs) {
    const isNested = ancestors(before).includes(after) || ancestors(after).includes(before);
    if (isNested || !last.has(before) || !first.has(after)) continue;
    assert.ok(last.get(before) < first.get(after), `${after} was played before ${before}`);
  }
}
