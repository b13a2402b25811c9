// Makes every import of one file load another: the learner's version stands in for the real one.
import module from "node:module";
import { isMainThread } from "node:worker_threads";

const { real, mine } = JSON.parse(process.env.LESSON_SWAP);
const swapped = (found) => (found.url.split("?")[0] === real ? { ...found, url: mine } : found);

export async function resolve(specifier, context, next) {
  return swapped(await next(specifier, context));
}

if (module.registerHooks) {
  module.registerHooks({
    resolve: (specifier, context, next) => swapped(next(specifier, context)),
  });
} else if (isMainThread) {
  // Older versions of Node load this file a second time, on a thread for hooks, and call `resolve`.
  module.register(import.meta.url);
}
