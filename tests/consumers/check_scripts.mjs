// Plays the ink, judges the plays that the Yarn runtime recorded, and parses the Twee.
// usage: node check_scripts.mjs FOLDER
import assert from "node:assert/strict";
import { parseTwee } from "extwee";
import { Compiler } from "inkjs/full";
import { ancestors, assertAllowed, plan, read, shown, squeezed, steps, titleOf } from "./plan.mjs";

const PLAYS = 100;
const lines = new Map(plan.lines.map((line) => [line.id, line]));
const partsOf = (line) => line.text.split(/[\r\n]+/).filter((part) => part.trim());

/** A play is a list of `{ key, text }` and `{ chose }`. Returns the order of its steps. */
function judge(play, expectedParts) {
  assert.equal(play.at(-1).text, "The end.");
  const [heard, begun, order] = [new Map(), new Set(), []];
  let chosen = null;
  for (const { key, text, chose } of play) {
    chosen = chose ?? chosen;
    if (!lines.has(key)) continue;
    heard.set(key, [...(heard.get(key) ?? []), squeezed(text)]);
    const step = steps.get(lines.get(key).step);
    if (begun.has(step.id)) continue;
    begun.add(step.id);
    assert.ok(ancestors(step.id).every((id) => begun.has(id)), `${step.id} came before its quest's opening`);
    if (step.abstract) continue;
    assert.equal(chosen && titleOf({ text: chosen }), step.choice ? titleOf(step) : null, `the choice of ${step.id}`);
    order.push(step.id);
    chosen = null;
  }
  assertAllowed(order);
  const reached = new Set(order.flatMap((id) => [id, ...ancestors(id)]));
  for (const line of plan.lines.filter((it) => reached.has(it.step))) {
    assert.deepEqual(heard.get(line.id), expectedParts(line), line.id);
  }
  return order;
}

function judgeAll(name, plays, expectedParts) {
  assert.equal(plays.length, PLAYS);
  const orders = new Set(plays.map((play) => JSON.stringify(judge(play, expectedParts))));
  const openers = plan.steps.filter((step) => step.choice && step.prerequisites.length === 0);
  assert.ok(orders.size >= Math.min(openers.length, 2), "a partial order was played in one order only");
  console.log(`ok ${name}: ${PLAYS} plays, ${orders.size} different orders`);
}

function playInk(story, seed) {
  const play = [];
  story.ResetState();
  for (let state = seed; ; ) {
    while (story.canContinue) {
      const text = story.Continue().trim();
      assert.ok(text, "the story shows a blank line");
      play.push({ key: story.currentTags[0]?.replace("line:", ""), text });
    }
    if (!story.currentChoices.length) return play;
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const choice = story.currentChoices[(state >>> 16) % story.currentChoices.length];
    play.push({ chose: choice.text });
    story.ChooseChoiceIndex(choice.index);
  }
}

function checkInk() {
  const compiler = new Compiler(read("plan.ink"));
  let story;
  try {
    story = compiler.Compile();
  } finally {
    assert.deepEqual([...compiler.errors, ...compiler.warnings], []);
  }
  const plays = Array.from({ length: PLAYS }, (_, seed) => playInk(story, seed * 7919));
  judgeAll("ink", plays, (line) => partsOf(line).map((part, at) => (at ? squeezed(part) : shown(line, part))));
}

function checkYarn() {
  const withSpeaker = ({ key, speaker, text, chose }) =>
    chose ? { chose } : { key: key.replace(/^line:|-\d+$/g, ""), text: speaker ? `${speaker}: ${text}` : text };
  const plays = JSON.parse(read("yarn.json"));
  for (const { key, speaker } of plays[0].filter((event) => event.key?.endsWith(".text"))) {
    assert.equal(speaker, "", `${key} is narration`);
  }
  judgeAll("yarn", plays.map((play) => play.map(withSpeaker)), (line) => partsOf(line).map((part) => shown(line, part)));
}

function checkTwee() {
  const story = parseTwee(read("plan.twee"));
  assert.match(story.IFID, /^[0-9A-F]{8}-[0-9A-F]{4}-4[0-9A-F]{3}-[89AB][0-9A-F]{3}-[0-9A-F]{12}$/);
  assert.equal(story.format, "SugarCube");
  const source = story.passages.map((passage) => passage.text).join("\n");
  const targets = [...source.matchAll(/data-passage="(\w+)"/g)].map((match) => match[1]);
  assert.equal(new Set(targets).size, plan.sequence.length);
  const mentioned = [...source.matchAll(/<<include "(\w+)">>|\$(\w+)/g)].map((match) => match[1] ?? match[2]);
  for (const name of [story.start, ...targets, ...mentioned]) assert.ok(story.getPassageByName(name), name);
  const paragraphs = [...source.matchAll(/<p>(?!<a )(.*?)<\/p>/g)].map((match) => match[1].replaceAll("<br>", " "));
  for (const text of paragraphs) assert.doesNotMatch(text, /[<>[\]{}$\\/_@^~=]|''|""|--/, "SugarCube markup in text");
  const decoded = paragraphs.map((text) => squeezed(text.replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code))));
  for (const line of plan.lines) assert.ok(decoded.includes(shown(line)), line.id);
  console.log("ok twee");
}

checkInk();
checkYarn();
checkTwee();
