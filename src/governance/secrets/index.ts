/** Keeps secrets out of what a model reads and a log holds. */
import type { Part } from "../../kernel/part.ts";
import { createMask } from "./mask.ts";

export { createMask } from "./mask.ts";
export { keyMask, MASK, type Mask } from "./private-keys.ts";

declare module "../../kernel/part.ts" {
  interface Options {
    /** Values to mask in results and events. */
    readonly secrets?: readonly string[];
  }
}

export const secrets: Part = {
  name: "secrets",
  declares: { options: ["secrets"] },
  start({ options }) {
    const mask = createMask(options.secrets);
    // Bridle's own tools find it in their context, but it is no part of the public type.
    const lent: object = { mask };
    return { mask, lend: () => lent };
  },
};
