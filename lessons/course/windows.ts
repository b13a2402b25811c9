/** The few lessons that cannot work on native Windows say so, before they fail in some odd way. */
import type { Lesson } from "./lessons.ts";

/** By the lesson's folder: what it uses that Windows lacks. */
const NEEDS: Readonly<Record<string, string>> = {
  "07-scope": "symlinks and Linux paths",
  "21-sandbox": "a Linux shell and its sandbox",
};

/** Throws on Windows for a lesson that needs Linux. */
export function refuseWithoutWsl({ name, number }: Lesson): void {
  if (process.platform !== "win32" || !NEEDS[name]) return;
  throw new Error(`Lesson ${number} uses ${NEEDS[name]}, so on Windows you must do it in WSL.`);
}
