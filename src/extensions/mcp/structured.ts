/**
 * A server can promise a shape for a tool's result, and send another. The pipeline sees only the
 * text that is made of a result, so the structured value is checked here.
 */

import { unlessThrown } from "../../governance/errors.ts";
import { advise } from "../../kernel/advice.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { bounded } from "../../platform/bounded.ts";
import { boundFor } from "../../schema/bounded.ts";
import { compileSchema } from "../../schema/compile.ts";
import { isObject, type JsonObject } from "../../schema/values.ts";

/** A stranger's pattern may never finish. This leaves time for an honest one on a large result. */
const CHECK_MS = 5_000;

/** Returns what is wrong with a result. A schema that does not compile promises nothing. */
export function problemWith(result: JsonObject, schema: unknown): string | undefined {
  if (result.isError || !isObject(schema)) return undefined;
  const validate = unlessThrown(() => compileSchema(schema));
  if (!validate) return undefined;
  const value = result.structuredContent;
  if (value === undefined) return "it has no structuredContent, which its outputSchema promises.";
  try {
    const bound = boundFor(schema, bounded);
    const issues = bound ? bound(() => validate(value), CHECK_MS) : validate(value);
    return issues.length > 0 ? advise(issues, value) : undefined;
  } catch (error) {
    return messageOf(error);
  }
}
