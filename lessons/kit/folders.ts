/** Where the course keeps what you make. Git ignores it. */
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WORK = resolve(process.env.LESSON_WORK ?? join(ROOT, "lessons/work"));
/** The practice shop's files. Delete the folder to start afresh. */
export const SHOP = join(WORK, "shop");
