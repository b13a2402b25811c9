/** What the command line would lend to an extension, for the lessons that add one by hand. */
import { join } from "node:path";
import { localPlaces } from "../../src/platform/places.ts";
import { ROOT, WORK } from "./folders.ts";

export const KIT = join(ROOT, "lessons/kit");

export const host = {
  places: localPlaces(KIT),
  home: WORK,
  env: process.env,
  mayRead: () => true,
  notify: (text: string) => console.log(`! ${text}`),
};
