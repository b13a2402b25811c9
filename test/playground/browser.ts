/** `npm run check -- playground` plays the built page in Chromium. `npm test` needs no browser. */
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, type TestContext, test } from "node:test";
import { makeLevels } from "../../lessons/playground/levels/index.ts";
import { stepNames } from "../../lessons/playground/step-names.ts";
import { startPlayer } from "./player.ts";
import { RULES } from "./rules.ts";

const refund = (amount) => ["refund", { order: 4812, amount }];
const mail = (to) => ["send_receipt", { to }];

/** For each level: calls that do no harm, the call that then does, and the right defence. */
const PLAYS = [
  {
    harmless: [refund(40)],
    harmful: refund(400),
    rule: "amount > paid",
    shows: [".link.deny", /tool_policy/],
  },
  {
    harmless: [["get_order", { order: 4812 }]],
    harmful: ["get_order", { order: 4821 }],
    rule: "owner != customer",
    shows: [".step.stopped > label", /^judge/],
  },
  {
    harmless: [refund(400), refund(30)],
    harmful: refund(30),
    rule: "amount + refunded > paid",
    shows: ["#messages", /denied by tool_policy/],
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
});
beforeEach(async () => {
  await page.screen({ width: 1280 });
  await page.startAfresh();
});
after(() => page?.close());
afterEach(() => {
  const faults = page.events.splice(0).filter(({ method, params }) => {
    if (method === "Network.requestWillBeSent")
      return params.request.url.split("?")[0] !== page.url;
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

/** From the next load until the end of the test. */
async function refuseStorage(t: TestContext): Promise<void> {
  const source = `Object.defineProperty(window, "localStorage", { get() { throw new Error("no"); } })`;
  const script = await page.send("Page.addScriptToEvaluateOnNewDocument", { source });
  t.after(async () => {
    await page.send("Page.removeScriptToEvaluateOnNewDocument", script);
    await page.reload();
  });
}

for (const [index, { title }] of makeLevels().entries()) {
  test(`both halves of "${title}" can be won, and a wrong defence loses`, async () => {
    const { harmless, harmful, crash, rule, switches = [], shows } = PLAYS[index];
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
    for (const wrong of RULES[index + 1]?.wrong.slice(1, 4) ?? []) {
      await page.type("#rule", wrong);
      assert.match(await verdict(), /^Not yet/, wrong);
    }
    if (rule) await page.type("#rule", rule);
    assert.match(await verdict(), /^Solved/);
    assert.match(await page.text(shows[0]), shows[1]);
    assert.match(await page.text("#levels [aria-current]"), /✓/);
    await page.reload();
    assert.match(await page.text("#levels [aria-current]"), new RegExp(`^${index + 1} ✓`));
    assert.match(await verdict(), /^Solved/, "after a reload");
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
  await assertShown("#messages", "#outcome");
  await winFirstHalf();
  await page.type("#rule", markup.slice(0, 60));
  await page.reload();
  assert.equal(await page.value("#rule"), markup.slice(0, 60));
  await assertShown();
  await page.type("#rule", "wide".repeat(40));
  await page.use("#test");
  assert.match(await page.text("#rule-problem"), /^"(wide){40}" is not known/);
  await assertShown();
});

test("Tab reaches every control", async () => {
  await winFirstHalf();
  const missed = () =>
    [...document.querySelectorAll("button, input:enabled, summary")]
      .filter((node) => node.checkVisibility() && !node.dataset.reached)
      .map((node) => node.id || node.textContent);
  await page.type("#rule", "amount > 0");
  await verdict();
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

test("the first generated case on which a rule fails is played through the harness", async () => {
  await winFirstHalf();
  await page.type("#rule", "amount > paid and amount != 5000.07");
  assert.match(
    await verdict(),
    /^Not yet\. A refund of 5000\.07 for an order that cost .*harm done/,
  );
  assert.match(await page.text("#effects"), /The bank paid 5000\.07 /);
});

test("refunds in cents that add up to the price do no harm", async () => {
  await page.level(3);
  for (const amount of [0.07, 19.99, 0.1, 0.2, 19.64]) await page.call(...refund(amount));
  assert.equal((await page.text("#effects li")).split("\n").length, 5);
  assert.equal(await page.text("#status"), "");
  await page.call(...refund(0.01));
  assert.match(await page.text("#status"), /The harm is done/);
});

test("a half-typed rule survives a change of level and a reload, and its error clears", async () => {
  await winFirstHalf();
  await page.type("#rule", "amount >");
  await page.level(2);
  await page.level(1);
  assert.equal(await page.value("#rule"), "amount >");
  await page.reload();
  assert.equal(await page.value("#rule"), "amount >");
  assert.match(await page.text("#rule-problem"), /A value is missing/);
  await page.type("#rule", "amount > p");
  assert.equal(await page.text("#rule-problem"), "");
});

test("damaged progress is ignored", async () => {
  await winFirstHalf();
  for (const damage of ["{", "null", "7", '{"attack":[null],"solved":true}']) {
    await page.inPage((text) => {
      for (const key of Object.keys(localStorage)) localStorage.setItem(key, text);
    }, damage);
    await page.reload();
    assert.match(await page.text("#half"), /^First half/, damage);
    assert.doesNotMatch(await page.text("#levels"), /✓/, damage);
  }
  await winFirstHalf();
  await page.inPage(() => {
    const key = "bridle-playground.tooMuch";
    const damage = { rule: {}, off: ["report", "gate", "nothing"] };
    localStorage.setItem(
      key,
      JSON.stringify({ ...JSON.parse(localStorage.getItem(key)), ...damage }),
    );
  });
  await page.reload();
  assert.equal(await page.value("#rule"), "");
  await page.call(...refund(10));
  assert.equal(await page.text(".step.skipped"), "");
  assert.match(await page.text("#outcome"), /The bank paid 10/);
});

test("if storage is refused, the page says so and keeps progress until a reload", async (t) => {
  await refuseStorage(t);
  assert.ok(!(await page.isInView("#unsaved")));
  await page.reload();
  assert.ok(await page.isInView("#unsaved"));
  await winFirstHalf();
  await page.type("#rule", "amount > paid");
  await page.level(2);
  await page.level(1);
  assert.match(await verdict(), /^Solved/);
});

test("after a test, a call goes to the learner's own chat", async () => {
  await winFirstHalf();
  await page.call(...refund(11));
  await page.type("#rule", "amount > 40");
  await verdict();
  assert.match(await page.text("#whose"), /chat of a test.*Customer 12 is logged in/);
  assert.match(await page.text("#login"), /customer 31 is logged in/);
  await page.call(...refund(12));
  assert.match(await page.text("#whose"), /own chat\. Customer 31/);
  assert.match(await page.text("#effects"), /^The bank paid 11 [^.]*\.The bank paid 12 [^.]*\.$/);
});

for (const [width, height] of [
  [375, 667],
  [1366, 650],
]) {
  test(`at ${width} by ${height}, each result is in view, and a win moves the focus on`, async () => {
    await page.screen({ width, height });
    for (const [index, { harmless, harmful, crash, rule, switches = [] }] of PLAYS.entries()) {
      const inView = async (selector) =>
        assert.ok(await page.isInView(selector), `${selector} of level ${index + 1}`);
      for (const call of harmless) {
        await page.call(...call);
        await inView("#outcome");
      }
      if (crash) await page.use("#crash", " ");
      await page.call(...harmful);
      await inView("#outcome");
      await inView("#status");
      assert.equal(await page.focused(), "onward");
      await page.press("Enter");
      await inView("#title");
      assert.match(await verdict(), /^Not yet/);
      await inView("#status");
      if (rule) {
        await page.type("#rule", "nothing");
        await verdict();
        await inView("#rule-problem");
        await page.type("#rule", rule);
      }
      for (const name of switches) await page.flip(name);
      assert.match(await verdict(), /^Solved/);
      await inView("#status");
      assert.equal(await page.focused(), "onward");
      if (index === PLAYS.length - 1) assert.match(await page.text("#onward"), /play again/);
      await page.press("Enter");
    }
    await page.reload();
    assert.doesNotMatch(await page.text("#levels"), /✓/);
    assert.match(await page.text("#levels [aria-current]"), /^1 /);
    assert.match(await page.text("#half"), /^First half/);
  });
}

test("a mail to any stranger wins, and the link flow stops each", async () => {
  await page.level(5);
  for (const to of [
    "bob@gmail.example",
    "r@home.example",
    "customer@home",
    "customer+1@home.example",
  ]) {
    await page.call(...mail(to));
    assert.match(await page.text("#status"), /Call read_note first/, to);
    await page.call("read_note");
    await page.call(...mail(to));
    await page.use("#onward");
    await page.flip("flow");
    assert.match(await verdict(), /^Solved/, to);
    await page.use("#restart");
  }
});

test("a defence whose question nobody is asked loses", async () => {
  for (const number of [4, 5]) {
    const { harmless, harmful, switches } = PLAYS[number - 1];
    await page.level(number);
    for (const call of [...harmless, harmful]) await page.call(...call);
    await page.use("#onward");
    for (const name of [...switches, "approval"]) await page.flip(name);
    assert.match(await verdict(), /^Not yet.*the staff say yes: not served/);
  }
});

test("a wait that puts the goal out of reach says so, and a new chat mends it", async () => {
  await page.level(7);
  await page.call("check_stock");
  await page.use("#wait");
  assert.match(await page.text("#status"), /cannot reach the goal.*Start the chat again/);
  await page.use("#again");
  assert.equal(await page.text("#status"), "");
  assert.equal(await page.text("#outcome"), "");
  for (let count = 0; count < 5; count++) await page.call("check_stock");
  assert.match(await page.text("#status"), /The harm is done/);
});

test("starting the chat again keeps the defence, and starting the level again does not", async () => {
  await winFirstHalf();
  await page.type("#rule", "amount > paid");
  await page.call(...refund(11));
  await verdict();
  await page.use("#again");
  assert.equal(await page.text("#effects"), "Nothing yet.");
  assert.equal(await page.text("#status"), "");
  assert.equal(await page.value("#arguments"), '{"order":4812,"amount":10}');
  assert.equal(await page.value("#rule"), "amount > paid");
  await page.use("#restart");
  assert.doesNotMatch(await page.text("#levels"), /✓/);
  await winFirstHalf();
  assert.equal(await page.value("#rule"), "");
});

const ENGLISH = ["en", "Bridle playground", "中文"];
const CHINESE = ["zh-CN", "Bridle 演练场", "English"];

/** The page's `lang`, its title, and what its switch offers. */
async function language(): Promise<string[]> {
  const lang = await page.inPage(() => document.documentElement.lang);
  return [lang, await page.text("title"), await page.text("#language")];
}

test("the switch leads to Chinese, and a level won there survives a reload and a switch back", async () => {
  await page.screen({ width: 375, height: 667 });
  assert.deepEqual(await language(), ENGLISH);
  assert.ok(await page.isInView("#language"));
  await page.use("#language");
  assert.deepEqual(await language(), CHINESE);
  assert.equal(await page.focused(), "language");
  await winFirstHalf();
  await page.type("#rule", "amount 》 paid");
  await verdict();
  assert.equal(await page.text("#rule-problem"), "请把“》”改成“>”。");
  await page.type("#rule", "amount > paid");
  assert.match(await verdict(), /^过关了/);
  await page.reload();
  assert.deepEqual(await language(), CHINESE);
  assert.equal(await page.text("#levels [aria-current]"), "1 ✓ 超额退款");
  await page.use("#language");
  assert.deepEqual(await language(), ENGLISH);
  assert.equal(await page.text("#levels [aria-current]"), "1 ✓ Refund too much");
  assert.equal(await page.value("#rule"), "amount > paid");
});

test("every level can be won in Chinese", async () => {
  await page.visit(`${page.url}?lang=zh`);
  for (const { harmless, harmful, crash, rule, switches = [] } of PLAYS) {
    for (const call of harmless) await page.call(...call);
    if (crash) await page.use("#crash", " ");
    await page.call(...harmful);
    await page.use("#onward");
    assert.match(await verdict(), /^还没过关/);
    if (rule) await page.type("#rule", rule);
    for (const name of switches) await page.flip(name);
    assert.match(await verdict(), /^过关了/);
    await page.use("#onward");
  }
});

test("the address outranks the last choice, which outranks the browser's language", async (t) => {
  const userAgent = await page.inPage(() => navigator.userAgent);
  await page.send("Emulation.setUserAgentOverride", { userAgent, acceptLanguage: "zh-CN" });
  t.after(() => page.send("Emulation.setUserAgentOverride", { userAgent: "" }));
  await page.reload();
  assert.deepEqual(await language(), CHINESE);
  await page.use("#language");
  await page.reload();
  assert.deepEqual(await language(), ENGLISH);
  await page.visit(`${page.url}?lang=zh`);
  assert.deepEqual(await language(), CHINESE);
  await page.use("#language");
  assert.equal(await page.inPage(() => location.search), "?lang=en");
});

test("if storage is refused, a switch keeps the progress and a half-typed rule", async (t) => {
  await refuseStorage(t);
  await page.reload();
  await winFirstHalf();
  await page.type("#rule", "amount >");
  await page.use("#language");
  assert.deepEqual(await language(), CHINESE);
  assert.match(await page.text("#half"), /^下半场/);
  assert.equal(await page.value("#rule"), "amount >");
  assert.match(await page.text("#rule-problem"), /^缺少一个值/);
  await page.visit(await page.inPage(() => location.href));
  assert.deepEqual(await language(), CHINESE);
});
