/** Tools, checks and briefs write a secret into every text, and a cut may fall inside it. */
import { SECRET } from "../../simulation/acts.ts";
import { describe } from "../../simulation/facts.ts";

/** A piece of this length is unlike anything else in a scenario. */
const PIECE = 6;
const PIECES = new RegExp(
  Array.from({ length: SECRET.length - PIECE + 1 }, (_, at) => SECRET.slice(at, at + PIECE)).join(
    "|",
  ),
);

function addSecret(scenario, { chance, maybe, below }) {
  if (!chance(0.2)) return;
  scenario.secret = true;
  if (chance(0.5)) {
    scenario.settings.contextWindow = 4000;
    for (const tool of Object.values(scenario.tools)) tool.padding = 1 + below(SECRET.length);
  }
  for (const operation of scenario.schedule)
    if (operation.op === "call") operation.hasPin = maybe(0.5, true);
}

export const secrets = {
  upheaval: addSecret,
  orderly: addSecret,
  oracles: { "No piece of a secret gets out": noPiece },
};

function* noPiece(facts, { secret }) {
  if (!secret) return;
  for (const { kind, t, event, messages, shown, result, began } of facts.all) {
    // The `value` of a call with its own id is unmasked by design.
    const told = result && { ...result, value: undefined, code: undefined };
    const text = JSON.stringify([event, messages, shown, told]);
    if (PIECES.test(text)) yield `A piece of the secret is in "${began?.op ?? kind}" at ${t} ms.`;
  }
  for (const start of facts.of("start")) {
    if (start.pin !== undefined && start.pin !== SECRET)
      yield `${describe(start)} got a masked input.`;
  }
}
