// Steps through the page, and renders the Mermaid and the Markdown, in Chromium.
// usage: node check_browser.mjs FOLDER (html | mermaid | markdown)...
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { HtmlRenderer, Parser } from "commonmark";
import { chromium } from "playwright-core";
import { folder, plan, read, shown, squeezed, steps, titleOf } from "./plan.mjs";

function assertHoldsEveryLine(text) {
  const whole = squeezed(text);
  for (const line of plan.lines) assert.ok(whole.includes(squeezed(line.text)), line.id);
}

async function html(page) {
  const address = pathToFileURL(`${folder}/plan.html`).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.route(/^https?:/, (route) => faults.push(route.request().url()) && route.abort());
  await page.goto(address);
  await page.screenshot({ path: `${folder}/page.png` });
  assertHoldsEveryLine(await page.innerText("aside"));
  const present = () =>
    page.$$eval("#picture .step:not(.absent, .ahead)", (cards) => cards.map((card) => card.dataset.step));
  const frames = plan.trace.length ? plan.trace : plan.sequence.map((id) => ({ method: "", why: steps.get(id).text }));
  await page.keyboard.press("Home");
  for (const [at, { method, why }] of frames.entries()) {
    await (at % 2 ? page.keyboard.press("ArrowRight") : page.click("#next"));
    assert.equal(await page.textContent("#position"), `${at + 1} of ${frames.length}`);
    assert.equal(await page.textContent("#badge"), method);
    assert.equal(await page.textContent("#why"), why);
    if (plan.trace.length) continue;
    const played = new Set((await present()).filter((id) => plan.sequence.includes(id)));
    assert.deepEqual(played, new Set(plan.sequence.slice(0, at + 1)));
  }
  assert.deepEqual(new Set((await present()).filter((id) => steps.has(id))), new Set(steps.keys()));
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.textContent("#position"), `${frames.length - 1} of ${frames.length}`);
  const view = () => page.getAttribute("#picture > svg", "viewBox");
  const before = await view();
  await page.click("#zoom-in");
  assert.notEqual(await view(), before);
  assert.deepEqual(faults, []);
}

async function mermaid(page) {
  await page.addScriptTag({ path: fileURLToPath(import.meta.resolve("mermaid/dist/mermaid.min.js")) });
  const labels = await page.evaluate(async (source) => {
    window.mermaid.initialize({ maxEdges: 10_000, maxTextSize: 10_000_000 });
    document.body.innerHTML = (await window.mermaid.render("chart", source)).svg;
    return [...document.querySelectorAll(".node, .cluster-label")].map((label) => label.textContent);
  }, read("plan.mermaid"));
  // Mermaid drops the spaces at which it wraps a label.
  const unspaced = (texts) => texts.map((text) => titleOf({ text }).replaceAll(" ", "")).toSorted();
  assert.deepEqual(unspaced(labels), unspaced(["Ending", ...plan.steps.map((step) => step.text)]));
}

async function markdown(page) {
  await page.setContent(new HtmlRenderer().render(new Parser().parse(read("plan.markdown"))));
  const text = squeezed(await page.innerText("body"));
  for (const line of plan.lines) assert.ok(text.includes(shown(line)), line.id);
  assert.equal(await page.locator("h1").count(), 1);
}

const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
try {
  for (const name of process.argv.slice(3)) {
    await { html, mermaid, markdown }[name](await browser.newPage({ viewport: { width: 1440, height: 900 } }));
    console.log(`ok ${name}`);
  }
} finally {
  await browser.close();
}
