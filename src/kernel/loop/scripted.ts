/**
 * A model that plays back turns written in advance. It reads nothing and shows nothing about real
 * models; it lets a harness be tested, taught and demonstrated with no key and the same result.
 * Lesson 10.
 */

import { only } from "../../schema/shapes.ts";
import { argumentText, type Block } from "../record/messages.ts";
import { type Model, ModelError } from "./model.ts";

export interface ScriptedTurn {
  readonly text?: string;
  readonly calls?: readonly {
    readonly id?: string;
    readonly name: string;
    readonly arguments?: unknown;
  }[];
}

/** For a script in a file. A call may lack its name, since a script may play a bad model. */
export const SCRIPTED_TURN = only({
  text: { type: "string" },
  calls: { type: "array", items: only({ id: {}, name: {}, arguments: {} }) },
});

/** It keeps no position: each session gets the turn after those that it has had. */
export function scriptedModel(turns: readonly ScriptedTurn[]): Model {
  return {
    name: "scripted",
    async stream(request, onDelta) {
      if (request.turn === undefined) {
        throw new ModelError("bad_request", "A script answers no side questions.");
      }
      const turn = turns[request.turn];
      if (!turn) {
        throw new ModelError("bad_request", `The script has no turn ${request.turn + 1}. Add one.`);
      }

      const blocks: Block[] = [];
      if (turn.text) {
        onDelta({ type: "text_delta", text: turn.text });
        blocks.push({ type: "text", text: turn.text });
      }
      for (const { id = "", name, arguments: input } of turn.calls ?? []) {
        blocks.push({ type: "call", id, name, arguments: argumentText(input) });
      }
      return { blocks };
    },
  };
}
