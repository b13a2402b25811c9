import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/schema/keywords.ts",
  write: ["requiredKeyword", "propertiesKeyword"],
  test: "test/schema/keywords.test.ts",
  hints: [
    "Each has two parts, like typeKeyword above them: what happens once (demand, site.compile), and the function that it returns.",
    'Both returned functions begin with: if (!isObject(value)) return. Then use Object.hasOwn, not "in".',
    "enter(visit, name) is the place of a property. Report there, or pass it to the property's own check: check(value[name], enter(visit, name)).",
  ],
  introduces: ["schema/"],
} satisfies Exercise;
