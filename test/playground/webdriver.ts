/** Drives Firefox through Marionette, and WebKit through WebKitWebDriver. Both take WebDriver's commands. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const PATIENCE_MS = 60_000;

export async function startFirefox(t) {
  const home = makeHome();
  writeFileSync(join(home, "user.js"), 'user_pref("marionette.port", 0);\n');
  const flags = ["--headless", "--marionette", "--no-remote", "--profile", home];
  await launch(t, home, process.env.FIREFOX ?? "firefox-esr", flags);
  const socket = await eventually(async () => {
    const port = Number(readFileSync(join(home, "MarionetteActivePort"), "utf8"));
    const opened = connect(port, "127.0.0.1");
    await once(opened, "connect");
    return opened;
  });
  const packets = packetsOf(socket);
  await packets.next();
  async function send(command, params = {}) {
    const text = JSON.stringify([0, 1, `WebDriver:${command}`, params]);
    socket.write(`${Buffer.byteLength(text)}:${text}`);
    const [, , error, result] = (await packets.next()).value;
    if (error) throw new Error(`${command}: ${error.message}`);
    return "value" in Object(result) ? result.value : result;
  }
  const { capabilities } = await send("NewSession");
  const find = async (value) =>
    (await send("FindElement", { using: "css selector", value }))[ELEMENT];
  return {
    version: capabilities.browserVersion,
    visit: (url) => send("Navigate", { url }),
    reload: () => send("Refresh"),
    run: (script) => send("ExecuteScript", { script, args: [] }),
    click: async (selector) => send("ElementClick", { id: await find(selector) }),
    async type(selector, text) {
      const id = await find(selector);
      await send("ElementClear", { id });
      await send("ElementSendKeys", { id, text });
    },
  };
}

export async function startWebKit(t) {
  const port = await freePort();
  await launch(t, makeHome(), "xvfb-run", [
    "--auto-servernum",
    "WebKitWebDriver",
    `--port=${port}`,
  ]);
  let base = `http://127.0.0.1:${port}`;
  async function send(path, body = {}) {
    const response = await fetch(base + path, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await eventually(() => fetch(`${base}/status`));
  const { sessionId, capabilities } = await send("/session", { capabilities: {} });
  base += `/session/${sessionId}`;
  const find = async (value) =>
    `/element/${(await send("/element", { using: "css selector", value }))[ELEMENT]}`;
  return {
    version: capabilities.browserVersion,
    visit: (url) => send("/url", { url }),
    reload: () => send("/refresh"),
    run: (script) => send("/execute/sync", { script, args: [] }),
    click: async (selector) => send(`${await find(selector)}/click`),
    async type(selector, text) {
      const element = await find(selector);
      await send(`${element}/clear`);
      await send(`${element}/value`, { text });
    },
  };
}

/** Tries until `attempt` does not throw. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

function makeHome() {
  return mkdtempSync(join(tmpdir(), "playground-"));
}

/** The program gets a process group of its own, so that its children end with it. */
async function launch(t, home, program, flags) {
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home };
  const child = spawn(program, flags, { env, detached: true, stdio: "ignore" });
  t.after(async () => {
    if (child.pid && child.exitCode === null) {
      process.kill(-child.pid);
      await once(child, "exit");
    }
    await eventually(() => rmSync(home, { recursive: true, force: true }));
  });
  await once(child, "spawn");
}

/** A packet is its length in bytes, a colon, and JSON. */
async function* packetsOf(socket) {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    for (let colon = unread.indexOf(":"); colon > 0; colon = unread.indexOf(":")) {
      const end = colon + 1 + Number(unread.subarray(0, colon));
      if (unread.length < end) break;
      yield JSON.parse(unread.subarray(colon + 1, end).toString());
      unread = unread.subarray(end);
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
