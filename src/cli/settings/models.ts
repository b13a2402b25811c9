/** The model that the flags and the settings name. If they name none, there is none. */

import { failover } from "../../adapters/models/failover.ts";
import { PROVIDERS } from "../../adapters/models/providers.ts";
import { createModel } from "../../adapters/models/remote.ts";
import type { Model } from "../../kernel/loop/model.ts";
import { SCRIPTED_TURN, type ScriptedTurn, scriptedModel } from "../../kernel/loop/scripted.ts";
import { readJsonLines } from "../../platform/json-file.ts";
import type { Values } from "./config-schema.ts";
import type { Flags } from "./flags.ts";

export function modelFrom(values: Values, flags: Flags): Model | undefined {
  if (flags.script) {
    if (flags.model) throw new Error("--script and --model each name a model. Give one of them.");
    const lines = readJsonLines<ScriptedTurn>(flags.script, SCRIPTED_TURN);
    return scriptedModel(lines.map(({ value }) => value));
  }
  if (values.model) return namedModel(values.model, values);
  if (flags["base-url"] || flags.fallback) {
    throw new Error("A fallback or a base URL needs a model. Add --model.");
  }
  return undefined;
}

/** `spec`, with the fallbacks behind it. */
export function namedModel(spec: string, values: Values): Model {
  const { providers, contextWindow, maxOutputTokens, idleTimeoutMs, baseUrl } = values;
  const shared = { providers, contextWindow, maxOutputTokens, idleTimeoutMs };
  // The base URL and the key are for the configured provider. `/model` must not send them to another.
  const isAsGiven = !isOtherProvider(spec, values.model, providers);
  // If the variable's URL does not apply, nor does the key that was set beside it.
  const { BRIDLE_API_KEY, BRIDLE_BASE_URL } = process.env;
  const apiKey = BRIDLE_BASE_URL && !baseUrl ? undefined : BRIDLE_API_KEY;
  const first = createModel(spec, {
    ...shared,
    ...(isAsGiven && { baseUrl, apiKey }),
  });
  const others = (values.fallback ?? []).map((other) => createModel(other, shared));
  return others.length > 0 ? failover([first, ...others], values.breaker) : first;
}

/** Whether `spec` names a provider, and `other` does not name the same one. */
export function isOtherProvider(
  spec: string,
  other: string | undefined,
  providers: Values["providers"],
): boolean {
  const known = Object.keys({ ...PROVIDERS, ...providers });
  const named = known.find((name) => spec.startsWith(`${name}/`));
  return named !== undefined && !other?.startsWith(`${named}/`);
}
