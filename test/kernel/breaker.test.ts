import assert from "node:assert/strict";
import { test } from "node:test";
import { Breaker } from "../../src/kernel/breaker.ts";

function setUp(...history) {
  const clock = { time: 0, now: () => clock.time };
  const breaker = new Breaker(clock);
  function admitted() {
    const record = breaker.admit();
    assert.ok(
      record,
      `At ${clock.time} ms an attempt must be admitted, but the breaker is ${breaker.state} and refuses it.`,
    );
    return record;
  }
  const feed = (...healths) => healths.map((health) => admitted()(health));
  feed(...history);
  return { clock, breaker, feed, admitted };
}
const THREE = ["failure", "failure", "failure"];

test("three failures in a row open it, and a success starts the count again", () => {
  assert.equal(setUp(...THREE).breaker.state, "open");
  assert.equal(
    setUp("failure", "failure", "success", "failure", "failure").breaker.state,
    "closed",
  );
});

test("it stays open for 60 seconds, then admits one probe at a time", () => {
  const { clock, breaker, admitted } = setUp(...THREE);
  clock.time = 59_999;
  assert.equal(breaker.state, "open", "59,999 ms after it opened");
  assert.equal(breaker.admit(), undefined);
  clock.time = 60_000;
  assert.equal(breaker.state, "half-open", "exactly 60,000 ms after it opened");
  const record = admitted();
  assert.equal(breaker.admit(), undefined);
  record("neither");
  assert.ok(breaker.admit(), 'after a probe that ends in "neither", the next must be admitted');
});

test("three good probes close it", () => {
  const { clock, breaker, feed } = setUp(...THREE);
  clock.time = 60_000;
  feed("success", "success");
  assert.equal(breaker.state, "half-open");
  feed("success");
  assert.equal(breaker.state, "closed");
});

test("one bad probe opens it for another 60 seconds", () => {
  const { clock, breaker, feed } = setUp(...THREE);
  clock.time = 60_000;
  feed("success", "failure");
  assert.deepEqual([breaker.state, breaker.secondsLeft], ["open", 60]);
});

test("a slow attempt from before it opened is not taken for a probe", () => {
  const { clock, breaker, feed } = setUp();
  const slow = breaker.admit();
  feed(...THREE);
  clock.time = 60_000;
  breaker.admit();
  slow("failure");
  assert.deepEqual([breaker.state, breaker.admit()], ["half-open", undefined]);
});

test('"neither" changes no count, closed or half-open', () => {
  assert.equal(setUp("failure", "failure", "neither").breaker.state, "closed");
  const { clock, breaker, feed } = setUp("failure", "failure", "neither", "failure");
  assert.equal(breaker.state, "open");
  clock.time = 60_000;
  feed("success", "success", "neither");
  assert.equal(breaker.state, "half-open");
  feed("success");
  assert.equal(breaker.state, "closed");
});

test("the counts and the cooldown are those that it was given", () => {
  const clock = { time: 0, now: () => clock.time };
  const breaker = new Breaker(clock, { failures: 1, cooldownMs: 10, successes: 2 });
  breaker.admit()?.("failure");
  assert.equal(breaker.state, "open");
  clock.time = 10;
  assert.equal(breaker.state, "half-open");
  breaker.admit()?.("success");
  assert.equal(breaker.state, "half-open");
  breaker.admit()?.("success");
  assert.equal(breaker.state, "closed");
});
