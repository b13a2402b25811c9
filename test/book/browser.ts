/** `npm run check -- book` builds the book, follows its links, and reads it in Chromium. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { filesIn } from "../../lessons/course/files.ts";
import { startPlayer } from "../playground/player.ts";
import { serveBook } from "./site.ts";

const site = await serveBook();
const reader = await startPlayer();
after(() => reader.close().finally(site.close));

afterEach(() => {
  const events = reader.events.splice(0);
  const of = (method) => events.filter((event) => event.method === method).map((e) => e.params);
  const asked = of("Network.requestWillBeSent").map(({ request }) => request.url);
  const elsewhere = asked.filter((url) => !url.startsWith(site.url) && !url.startsWith("data:"));
  const missing = of("Network.responseReceived").filter(({ response }) => response.status >= 400);
  const errors = of("Runtime.consoleAPICalled").filter(({ type }) => type === "error");
  assert.deepEqual([elsewhere, missing, errors, of("Runtime.exceptionThrown")], [[], [], [], []]);
});

/** The app loads a page after the click, so this waits for the text. */
async function sees(selector, pattern) {
  for (let tries = 0; tries < 600; tries++) {
    if (pattern.test(await reader.text(selector))) return;
    await sleep(100);
  }
  assert.match(await reader.text(selector), pattern);
}

async function open(page, width = 1366) {
  await reader.screen({ width });
  await reader.visit(site.url + page);
  const isAlive = () => document.querySelector("#app").__vue_app__ !== undefined;
  while (!(await reader.inPage(isAlive))) await sleep(100);
}

test("every link leads to a file of the book, and to a heading in it", () => {
  const names = readdirSync(site.folder, { recursive: true });
  const pages = new Map(
    names
      .filter((name) => name.endsWith(".html") && name !== "playground.html")
      .map((name) => [join(site.folder, name), name])
      .map(([file, name]) => [file, { name, html: readFileSync(file, "utf8") }]),
  );
  const dead = [...pages.values()].flatMap(({ name, html }) =>
    [...html.matchAll(/<(?:a|img|link|script)\b[^>]* (?:href|src)="([^"]*)"/g)]
      .map(([, link]) => new URL(link, site.url + name))
      .filter((url) => url.protocol === "http:")
      .filter((url) => {
        const [file, id] = [site.fileAt(url), decodeURI(url.hash.slice(1))];
        return !file || !existsSync(file) || (id && !pages.get(file).html.includes(` id="${id}"`));
      })
      .map((url) => `${name}: ${url}`),
  );
  assert.ok(pages.size > 200);
  assert.deepEqual([...new Set(dead)], []);
});

test("each file of the kernel and of each part has a page, on which each import is a link", () => {
  for (const file of ["src/kernel", "src/governance"].flatMap(filesIn)) {
    const html = readFileSync(join(site.folder, "source", `${file}.html`), "utf8");
    for (const [, path] of readFileSync(file, "utf8").matchAll(/ from "(\.[^"]+)";$/gm)) {
      assert.ok(html.includes(`.html">${path}</a>`), `${file}: ${path}`);
    }
  }
});

test("a lesson leads into the source, an import to its file, and that file to its lesson", async () => {
  await open("");
  await reader.use('.VPFeature[href*="course"]');
  await sees("h1", /The course/);
  await reader.use('.VPSidebar a[href*="05-pipeline"]');
  await sees("h1", /^5\. The pipeline/);
  await reader.use('.vp-doc a[href*="call/judge.ts"]');
  await sees("h1", /call\/judge\.ts/);
  await reader.use('.annotated a[href$="/chain.ts.html"]');
  await sees(".annotated .prose", /^The permission chain/);
  await reader.use("a.lesson");
  await sees("h1", /^5\. The pipeline/);
});

test("the sidebar of a deep page still works after a move to another depth", async () => {
  await open("source/src/kernel/call/gate.ts.html");
  await reader.use('.VPSidebar a[href$="src/harness.ts.html"]');
  await sees("h1", /harness\.ts/);
  await reader.use('.VPNavBarMenu a[href*="reference"]');
  await sees("h1", /command line/i);
});

test("search finds words in both languages, and leads to them", async () => {
  for (const [page, words, title] of [
    ["course.html", "half-open breaker", /breaker|failure/i],
    ["zh/course.html", "熔断器", /熔断|故障|术语/],
    ["zh/course.html", "提示词注入", /提示词注入/],
  ]) {
    await open(page);
    await reader.use("#local-search button");
    await sees(".VPLocalSearchBox", /\S/);
    await reader.type("#localsearch-input", words);
    await sees(".VPLocalSearchBox .result", title);
    await reader.inPage(() => document.querySelector(".VPLocalSearchBox .result").click());
    await sees("h1", title);
    await reader.inPage(() => sessionStorage.clear());
  }
});

test("comments stand beside their code on a laptop, and above it on a phone", async () => {
  const isBeside = () => {
    const [prose, code] = document.querySelector(".annotated section:nth-child(2)").children;
    return prose.getBoundingClientRect().right <= code.getBoundingClientRect().left;
  };
  for (const width of [1366, 375]) {
    await open("source/src/kernel/breaker.ts.html", width);
    assert.equal(await reader.inPage(isBeside), width > 375);
  }
});

test("no kind of page is wider than a phone", async () => {
  const pages = ["", "about.html", "zh/04-gate/", "source/src/harness.ts.html", "glossary.html"];
  for (const page of pages) {
    await open(page, 375);
    assert.equal(await reader.inPage(() => document.documentElement.scrollWidth), 375, page);
  }
});

test("there is a dark mode", async () => {
  const colour = () => getComputedStyle(document.body).backgroundColor;
  await open("course.html");
  const light = await reader.inPage(colour);
  await reader.use(".VPNavBarAppearance button");
  assert.notEqual(await reader.inPage(colour), light);
});

test("a level of the playground can be played from the book", async () => {
  await open("course.html");
  await reader.visit(
    await reader.inPage(() => document.querySelector('a[href*="playground.html"]').href),
  );
  await reader.call("refund", { order: 4812, amount: 400 });
  await reader.use("#onward");
  await reader.type("#rule", "amount > paid");
  await reader.use("#test");
  await sees("#status", /^Solved/);
});
