import assert from "node:assert/strict";
import { test } from "node:test";
import { readRule } from "../../lessons/playground/rule.ts";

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
  };
  for (const [text, answer] of Object.entries(answers))
    assert.equal(read(text)(FACTS), answer, text);
});

test("a rule that cannot be read says what is wrong with it", () => {
  const problems = {
    amount: /not one comparison/,
    "amount = paid": /not one comparison/,
    "1 < amount < 5": /not one comparison/,
    "amount >": /A value is missing/,
    "amuont > paid": /Did you mean "amount"/,
    "constructor > 1": /"constructor" is not known/,
    "alert(1) > 0": /"alert\(1\)" is not known/,
  };
  for (const [text, problem] of Object.entries(problems))
    assert.throws(() => read(text), problem, text);
});
