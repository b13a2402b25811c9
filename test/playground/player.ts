/** Uses the built page as a learner does: it presses keys, and reads what the page shows. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { buildPage } from "../../lessons/playground/build.ts";
import { startChromium } from "./chromium.ts";

export async function startPlayer() {
  const url = pathToFileURL(await buildPage()).href;
  const browser = await startChromium();
  const { inPage, press, send } = browser;

  async function focus(selector) {
    const took = await inPage((wanted) => {
      const node = document.querySelector(wanted);
      node.focus();
      node.select?.();
      return document.activeElement === node;
    }, selector);
    assert.ok(took, `${selector} cannot take the focus`);
  }
  async function use(selector, key = "Enter") {
    await focus(selector);
    await press(key);
  }
  async function type(selector, text) {
    await focus(selector);
    await send("Input.insertText", { text });
  }

  return {
    ...browser,
    url,
    use,
    type,
    flip: (name) => use(`#switch-${name}`, " "),
    text: (selector) =>
      inPage(
        (wanted) =>
          [...document.querySelectorAll(wanted)].map((node) => node.textContent).join("\n"),
        selector,
      ),
    reload: () => browser.visit(url),
    /** Opens the page as on a first visit. */
    async startAfresh() {
      await inPage(() => location.protocol === "file:" && localStorage.clear());
      await browser.visit(url);
    },
    value: (selector) => inPage((wanted) => document.querySelector(wanted).value, selector),
    focused: () => inPage(() => document.activeElement.id),
    isInView: (selector) =>
      inPage((wanted) => {
        const { top, bottom, height } = document.querySelector(wanted).getBoundingClientRect();
        return height > 0 && top >= 0 && bottom <= innerHeight;
      }, selector),
    async level(number) {
      await use(`#levels button:nth-child(${number})`);
    },
    async call(name, input = {}) {
      await type("#name", name);
      await type("#arguments", typeof input === "string" ? input : JSON.stringify(input));
      await press("Enter");
    },
    async screen({ width, height = 900, scheme = "light", motion = "reduce" }) {
      const size = { width, height, deviceScaleFactor: 1, mobile: false };
      await send("Emulation.setDeviceMetricsOverride", size);
      const features = [
        { name: "prefers-color-scheme", value: scheme },
        { name: "prefers-reduced-motion", value: motion },
      ];
      await send("Emulation.setEmulatedMedia", { features });
    },
  };
}
