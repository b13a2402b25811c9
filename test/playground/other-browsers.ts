/**
 * Plays one level, with reloads, in Firefox and WebKit. On Debian:
 *
 *   apt-get install firefox-esr webkit2gtk-driver xvfb xauth
 *   npx tsx --test test/playground/other-browsers.ts
 */
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildPage } from "../../lessons/playground/build.ts";
import { eventually, startFirefox, startWebKit } from "./webdriver.ts";

const url = pathToFileURL(await buildPage()).href;

for (const [name, start] of Object.entries({ Firefox: startFirefox, WebKit: startWebKit })) {
  test(`in ${name}, the first level is won from a file, and survives a reload`, {
    timeout: 180_000,
  }, async (t) => {
    const page = await start(t);
    t.diagnostic(`${name} ${page.version}`);
    const shows = (selector, pattern, property = "textContent") =>
      eventually(async () => {
        assert.match(
          await page.run(`return document.querySelector("${selector}").${property}`),
          pattern,
        );
      });
    await page.visit(url);
    await page.type("#arguments", '{"order": 4812, "amount": 400}');
    await page.click("#send");
    await shows("#status", /The harm is done/);
    await shows("#onward", /^onward$/, "ownerDocument.activeElement.id");
    await page.click("#onward");
    await page.type("#rule", "amount != 40 && amount != 120");
    await page.click("#test");
    await shows("#status", /^Not yet\. A refund of/);

    await page.reload();
    await shows("#rule", /^amount != 40 && amount != 120$/, "value");
    await page.type("#rule", "amount > paid");
    await page.click("#test");
    await shows("#status", /^Solved/);

    await page.reload();
    await shows("#levels [aria-current]", /^1 ✓/);
  });
}
