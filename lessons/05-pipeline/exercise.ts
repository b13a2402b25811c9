import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/chain.ts",
  write: ["judge"],
  test: "test/kernel/chain.test.ts",
  hints: [
    "Keep two lists as you go down the links: the verdicts that count, which start as a copy of earlier, and what each link said.",
    "Await link.answer(call) inside a try. In the catch, make up an answer of your own: a deny. Stop asking links once any verdict is a deny.",
    "An answer counts unless it is an ask from a waivable link and an allow came before it. A verdict is the answer with step: link.name added.",
  ],
  introduces: [
    "governance/rules/",
    "governance/tool-lists/",
    "kernel/breaker.ts",
    "kernel/call/",
    "kernel/chain.ts",
    "kernel/declarations.ts",
    "kernel/kernel.ts",
    "kernel/media.ts",
    "kernel/record/",
    "kernel/text.ts",
  ],
} satisfies Exercise;
