import assert from "node:assert/strict";
import { test } from "node:test";
import { readRule } from "../../lessons/playground/rules/rule.ts";

const FACTS = { amount: 30, paid: 40, refunded: 15, order: 7 };
const read = (text) => readRule(text, Object.keys(FACTS));

test("a rule compares sums, and `and` binds tighter than `or`", () => {
  const answers = {
    "": false,
    "amount > paid": false,
    "amount>paid-refunded": true,
    "paid - refunded - 25 == 0": true,
    "amount + 10 >= paid": true,
    "amount <= 29.5": false,
    "order != 7 or amount < paid": true,
    "order == 7 and amount > paid": false,
    "order == 7 or order == 8 and amount > paid": true,
    "(order == 7 || order == 8) && amount > paid": false,
    "amount - (paid - refunded) == 5": true,
    "amount - -10 == paid and -amount < -29": true,
    "not order == 7 or !(amount > paid)": true,
    "0.1 + 0.2 == 0.3": true,
  };
  for (const [text, answer] of Object.entries(answers))
    assert.equal(read(text).holds(FACTS), answer, text);
});

test("a rule that cannot be read says what is wrong with it", () => {
  const problems = {
    amount: /A comparison is missing/,
    "amount = paid": /Write == in place of =/,
    "amount => paid": /Write >= in place/,
    "amount > 1 & paid > 1": /Write && in place/,
    "amount * 2 > paid": /cannot have "\*"/,
    "(amount > paid": /not closed/,
    "amount > paid)": /no "\(" before/,
    "amount > 5,000": /Write a number like/,
    "amount > 0.001": /Write a number like/,
    "amount > 1 and paid": /A comparison is missing/,
    "amount paid": /missing before "paid"/,
    ["(".repeat(5000)]: /too long/,
    "1 < amount < 5": /Join two comparisons/,
    "amount >": /A value is missing/,
    "amuont > paid": /Did you mean "amount"/,
    "constructor > 1": /"constructor" is not known/,
    "alert(1) > 0": /"alert" is not known/,
  };
  for (const [text, problem] of Object.entries(problems))
    assert.throws(() => read(text), problem, text);
});
