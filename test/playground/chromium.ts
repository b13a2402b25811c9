/** Drives headless Chromium through its debugging pipe, so the tests need no package and no port. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-lcd-text",
  "--hide-scrollbars",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Pages follow the browser's language, and the tests expect English on every machine.
  "--accept-lang=en-US",
  // Chromium does not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const KEYS = { Enter: [13, "\r"], Tab: [9, ""], " ": [32, " "] };

export async function startChromium() {
  const program = process.env.CHROMIUM ?? "chromium";
  const profile = mkdtempSync(join(tmpdir(), "playground-"));
  const child = spawn(program, [...FLAGS, `--user-data-dir=${profile}`, "about:blank"], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  await once(child, "spawn").catch(() => {
    rmSync(profile, { recursive: true });
    throw new Error(`${program} cannot be started. Install it, or set CHROMIUM to its path.`);
  });
  const exited = once(child, "exit");
  const replies = new Map();
  const events = [];
  let onLoad = () => {};
  let unread = "";
  child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) {
      if (message.id) replies.get(message.id)(message);
      else if (message.method === "Page.loadEventFired") onLoad();
      else events.push(message);
    }
  });

  let sessionId: string | undefined;
  async function send(method, params = {}) {
    const id = replies.size + 1;
    const reply = new Promise((resolve) => replies.set(id, resolve));
    child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const gone = exited.then(() => ({ error: { message: "Chromium has exited" } }));
    const { result, error } = await Promise.race([reply, gone]);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Runtime", "Network", "Log"]) await send(`${domain}.enable`);
  await send("Emulation.setFocusEmulationEnabled", { enabled: true });

  return {
    send,
    events,
    async visit(url) {
      const loaded = new Promise((resolve) => {
        onLoad = resolve;
      });
      await send("Page.navigate", { url });
      await loaded;
    },
    /** Runs a function in the page, and returns its value. */
    async inPage(work, ...args) {
      const expression = `(${work})(...${JSON.stringify(args)})`;
      const options = { expression, returnByValue: true, awaitPromise: true };
      const { result, exceptionDetails } = await send("Runtime.evaluate", options);
      if (exceptionDetails) throw new Error(`${result.description} (${JSON.stringify(args)})`);
      return result.value;
    },
    async press(key) {
      const [windowsVirtualKeyCode, text] = KEYS[key];
      await send("Input.dispatchKeyEvent", { type: "keyDown", key, windowsVirtualKeyCode, text });
      await send("Input.dispatchKeyEvent", { type: "keyUp", key, windowsVirtualKeyCode });
    },
    async close() {
      sessionId = undefined;
      await send("Browser.close").catch(() => {});
      await exited;
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
