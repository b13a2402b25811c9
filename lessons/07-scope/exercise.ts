import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/platform/places.ts",
  write: ["realPath"],
  test: "test/platform/places.test.ts",
  hints: [
    "Keep the folder that you have reached, which is always real, and a list of the names still to walk.",
    'For "..", take dirname of where you are. For any other name, ask linkAt whether join(current, name) is a link.',
    'At a link, do not move. Put its target\'s names in front of those still to walk, and go back to "/" if the target is absolute. Count links against MAX_LINKS.',
  ],
  introduces: [
    "governance/commands/",
    "governance/paths/",
    "platform/errors.ts",
    "platform/places.ts",
    "platform/repository.ts",
    "platform/stat.ts",
    "platform/text.ts",
  ],
} satisfies Exercise;
