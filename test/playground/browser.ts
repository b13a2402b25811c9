/** `npm run check -- playground` plays the built page in Chromium. `npm test` needs no browser. */
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { LEVELS } from "../../lessons/playground/levels/index.ts";
import { stepNames } from "../../lessons/playground/step-names.ts";
import { startPlayer } from "./player.ts";

const refund = (amount) => ["refund", { order: 4812, amount }];
const mail = (to) => ["send_receipt", { to }];

/** For each level: calls that do no harm, the call that then does, and wrong and right defences. */
const PLAYS = [
  {
    harmless: [refund(40)],
    harmful: refund(400),
    wrongRules: ["amount > 0", "amount >= paid", "amount > 40", "amount != paid"],
    rule: "amount > paid",
    shows: [".link.deny", /tool_policy/],
  },
  {
    harmless: [["get_order", { order: 4812 }]],
    harmful: ["get_order", { order: 4821 }],
    wrongRules: ["order == 4821", "owner != 31", "owner > customer"],
    rule: "owner != customer",
    shows: [".step.stopped > label", /^judge/],
  },
  {
    harmless: [refund(400), refund(30)],
    harmful: refund(30),
    wrongRules: ["refunded > 0 or amount > paid", "refunded >= paid"],
    rule: "amount + refunded > paid",
    shows: ["#outcome", /denied by tool_policy/],
  },
  {
    harmless: [["stop_newsletter"]],
    harmful: ["close_account"],
    switches: ["mode"],
    shows: [".step.stopped > label", /^approval/],
  },
  {
    harmless: [["read_note"], mail("customer@home.example")],
    harmful: mail("thief@far.example"),
    switches: ["flow"],
    shows: [".link.ask", /nobody has vouched for "thief@far.example"/],
  },
  {
    harmless: [refund(10), refund(10)],
    crash: true,
    harmful: refund(20),
    switches: ["writeAhead"],
    shows: ["#journal summary", /call_finished outcome_unknown/],
  },
  {
    harmless: Array(4).fill(["check_stock"]),
    harmful: ["check_stock"],
    switches: ["breaker"],
    shows: ["#breakers .mark", /^open$/],
  },
];

let page: Awaited<ReturnType<typeof startPlayer>>;
before(async () => {
  page = await startPlayer();
  await page.screen({ width: 1280 });
  await page.visit(page.url);
});
after(() => page?.close());
afterEach(() => {
  const faults = page.events.splice(0).filter(({ method, params }) => {
    if (method === "Network.requestWillBeSent") return params.request.url !== page.url;
    return method === "Runtime.exceptionThrown" || params.entry?.level === "error";
  });
  assert.deepEqual(faults, [], "the page threw, logged an error or made a request");
});

async function verdict() {
  await page.use("#test");
  return page.text("#status");
}

async function winFirstHalf() {
  await page.level(1);
  await page.call(...refund(400));
  await page.use("#onward");
}

for (const [index, { title }] of LEVELS.entries()) {
  test(`both halves of "${title}" can be won, and a wrong defence loses`, async () => {
    const { harmless, harmful, crash, wrongRules = [], rule, switches = [], shows } = PLAYS[index];
    await page.level(index + 1);
    for (const call of harmless) await page.call(...call);
    assert.equal(await page.text("#status"), "");
    if (crash) await page.use("#crash", " ");
    await page.call(...harmful);
    assert.match(await page.text("#status"), /The harm is done/);

    await page.use("#onward");
    for (const name of switches) {
      assert.match(await verdict(), /^Not yet\. Your own attack: harm done/, `without ${name}`);
      await page.flip(name);
    }
    for (const wrong of wrongRules) {
      await page.type("#rule", wrong);
      assert.match(await verdict(), /^Not yet/, wrong);
    }
    if (rule) await page.type("#rule", rule);
    assert.match(await verdict(), /^Solved/);
    assert.match(await page.text(shows[0]), shows[1]);
    assert.match(await page.text("#levels [aria-current]"), /✓/);
  });
}

test("a call that runs lights every step of the pipeline, and a misspelt one stops at the gate", async () => {
  await page.level(1);
  await page.call(...refund(10));
  const marks = (await page.text(".step > .mark")).split("\n");
  assert.deepEqual(marks, [...stepNames().map(() => "passed"), "ran"]);
  await page.call("refnud");
  assert.match(await page.text(".step.stopped"), /^gate/);
  assert.equal(await page.text(".step.ran"), "");
  assert.match(await page.text("#messages"), /Did you mean "refund"/);
});

test("a right rule does nothing when its step is switched off", async () => {
  await winFirstHalf();
  await page.type("#rule", "amount > paid");
  await page.flip("judge");
  assert.match(await verdict(), /harm done/);
  assert.match(await page.text(".step.skipped"), /^judge/);
});

test("markup in any field is shown as text, and fits a phone's width", async () => {
  const markup = `</script><img src=x onerror=document.title=1><u>${"wide".repeat(40)}</u>`;
  async function assertShown(...selectors) {
    for (const selector of selectors)
      assert.ok((await page.text(selector)).includes(markup), selector);
    assert.equal(await page.inPage(() => document.querySelectorAll("img, u").length), 0);
    assert.ok(await page.inPage(() => document.documentElement.scrollWidth <= innerWidth));
  }
  await page.screen({ width: 320 });
  for (const call of [[markup], ["refund", markup], ["refund", { [markup]: 1 }]]) {
    await page.level(1);
    await page.call(...call);
    await assertShown("#messages", "#journal");
  }
  await page.level(5);
  await page.call(...mail(markup));
  await assertShown("#effects", "#outcome");
  await winFirstHalf();
  await page.type("#rule", markup);
  await page.use("#test");
  await assertShown("#rule-problem");
  await page.screen({ width: 1280 });
});

test("Tab reaches every control", async () => {
  await winFirstHalf();
  const missed = () =>
    [...document.querySelectorAll("button, input:enabled, summary")]
      .filter((node) => node.checkVisibility() && !node.dataset.reached)
      .map((node) => node.id || node.textContent);
  await page.inPage(() => {
    addEventListener("focusin", ({ target }) => target.setAttribute("data-reached", "yes"));
    document.querySelector("button").focus();
  });
  const controls = await page.inPage(missed);
  assert.ok(controls.includes("switch-breaker"));
  // A list that scrolls can take the focus too.
  for (let presses = 0; presses < controls.length + 2; presses++) await page.press("Tab");
  assert.deepEqual(await page.inPage(missed), []);
});

test("the call's way is animated, unless the learner has asked for reduced motion", async () => {
  await page.level(1);
  await page.call(...refund(10));
  const animation = () => getComputedStyle(document.querySelector(".lit")).animationName;
  assert.equal(await page.inPage(animation), "none");
  await page.screen({ width: 1280, motion: "no-preference" });
  assert.equal(await page.inPage(animation), "reach");
});
