import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/breaker.ts",
  write: ["#record", "#current"],
  test: "test/kernel/breaker.test.ts",
  hints: [
    "#current has one job: if the state is open and its time has come, make it half-open. It returns this.#state.",
    "In #record, change the counts of a state in place, and assign a new object to this.#state only to change state. admit relies on that.",
    'In half-open, set probing to false first, whatever the health: even "neither" frees the way for the next probe.',
  ],
  introduces: ["governance/fallback/"],
} satisfies Exercise;
