import assert from "node:assert/strict";
import { test } from "node:test";
import { makeLevels } from "../../lessons/playground/levels/index.ts";
import { examine } from "../../lessons/playground/rules/examine.ts";
import { readRule } from "../../lessons/playground/rules/rule.ts";
import { RULES } from "./rules.ts";

function finding(number, text) {
  const { question } = makeLevels()[number - 1].rule;
  return examine(readRule(text, question.names), question);
}

for (const [index, { title, rule }] of makeLevels().entries()) {
  if (!rule) continue;
  test(`"${title}" refuses every wrong rule`, () => {
    const accepted = RULES[index + 1].wrong.filter(
      (text) => finding(index + 1, text).result === "right",
    );
    assert.deepEqual(accepted, []);
  });
  test(`"${title}" accepts the right rule in every spelling`, () => {
    const refused = RULES[index + 1].right.filter(
      (text) => finding(index + 1, text).result !== "right",
    );
    assert.deepEqual(refused, []);
  });
}

test("a rule that is wrong in one case only is shown that case", () => {
  const denies =
    "amount > paid or paid + amount == 9001 and paid - amount == 333 and refunded == 17";
  assert.deepEqual(finding(1, denies), { result: "unserved", example: [4334, 4667, 17] });
  const allows = "owner != customer and not (order == 70 and owner == 800 and customer == 9000)";
  assert.deepEqual(finding(2, allows), { result: "harmed", example: [70, 800, 9000] });
});
