/** The shop, and tools for the cases that the shop lacks. Some checks use this file as --tools. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import shop, { log, logged } from "./shop.mjs";

const RECEIPT = "Receipt 7731";
const TEXT = { type: "string" };

const powerCut = () => process.kill(process.pid, "SIGKILL");
const taking = (properties) => ({ inputSchema: { type: "object", properties } });

function tool(name, description, run, rest = {}) {
  return logged({ name, description, risk: "L1", ...taking({}), run, ...rest });
}

function fail() {
  throw new Error("the paper is stuck");
}

async function countSlowly() {
  await sleep(100);
  log("(count_slowly ends)");
  return "Counted.";
}

async function shout() {
  await sleep(20);
  process.stdout.write("(shout is running)\n");
  return "Shouted.";
}

/**
 * Kills the process when the result is appended to a file, or written to one that is already open.
 * A program that stores its results in another way is not killed, and loses nothing.
 */
function sell() {
  const { appendFileSync, openSync, writeSync } = fs;
  // A file that is opened later may be a temporary copy, which counts only once it is renamed.
  const ignored = new Set([process.stdout.fd, process.stderr.fd]);
  fs.appendFileSync = (file, data, options) => {
    appendFileSync(file, data, options);
    if (String(data).includes(RECEIPT)) powerCut();
  };
  fs.openSync = (...args) => {
    const descriptor = openSync(...args);
    ignored.add(descriptor);
    return descriptor;
  };
  fs.writeSync = (descriptor, data, ...rest) => {
    const written = writeSync(descriptor, data, ...rest);
    if (!ignored.has(descriptor) && String(data).includes(RECEIPT)) powerCut();
    return written;
  };
  syncBuiltinESMExports();
  return RECEIPT;
}

const done = () => "Done.";

export default [
  ...shop,
  tool("count_slowly", "Takes a moment.", countSlowly, { risk: "L2" }),
  tool("list_items", "Returns a list.", () => ["pens", "ink"]),
  tool("count_coins", "Returns a number.", () => 90210),
  tool("ring_bell", "Returns nothing.", () => {}),
  tool("read_log", "Returns text that looks like an error.", () => "Error: the disk was full"),
  tool("print_label", "Throws, and is not async.", fail),
  tool("shout", "Prints a line while it runs.", shout),
  tool("weigh", "Takes a number, a string and a boolean.", done, {
    ...taking({
      kilos: { type: "number", minimum: 0.5 },
      label: TEXT,
      fragile: { type: "boolean" },
    }),
  }),
  tool("find_cart", "Has a name that is near to two others.", done),
  tool("find_card", "Has three arguments with near names.", done, {
    ...taking({ gift_cart: TEXT, gift_card: TEXT, gift_care: TEXT }),
  }),
  tool("find_care", "Has a name that is near to two others.", done),
  tool("give_gift", "Is L3, and its policy allows.", done, {
    risk: "L3",
    policy: () => ({ verdict: "allow", reason: "gifts are fine" }),
  }),
  tool("wave", "Is L1, and its policy allows.", done, {
    policy: () => ({ verdict: "allow", reason: "waving is fine" }),
  }),
  tool("read_mail", "Is L1, and its policy asks.", done, {
    policy: () => ({ verdict: "ask", reason: "mail can be private" }),
  }),
  tool("read_diary", "Is L1, and its policy denies.", done, {
    policy: () => ({ verdict: "deny", reason: "the diary is private" }),
  }),
  tool("read_meter", "Is L1, and its policy throws.", done, { policy: fail }),
  tool("trip_fuse", "Its policy kills the process, before the call starts.", done, {
    policy: powerCut,
  }),
  tool("sell", "The process is killed just after this result is stored.", sell, { risk: "L2" }),
];
