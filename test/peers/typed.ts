// This file is only type-checked.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { z } from "zod";
import { defineTool } from "../../src/index.ts";

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
declare function exactly<Expected>(): <Given>(value: Given, proof: Same<Given, Expected>) => void;

const parsed = exactly<{ tag: number; how: string }>();
const base = { name: "t", description: "" };
const length = (text: string) => text.length;

defineTool({
  ...base,
  inputSchema: z.object({ tag: z.string().transform(length), how: z.string().default("card") }),
  outputSchema: z.string(),
  policy: (input) => void parsed(input, true),
  run: (input) => parsed(input, true),
});
defineTool({
  ...base,
  inputSchema: toStandardJsonSchema(
    v.object({ tag: v.pipe(v.string(), v.transform(length)), how: v.optional(v.string(), "card") }),
  ),
  outputSchema: v.string(),
  run: (input) => parsed(input, true),
});
defineTool({
  ...base,
  inputSchema: type({ tag: type("string").pipe(length), how: "string = 'card'" }),
  outputSchema: type("string"),
  run: (input) => parsed(input, true),
});
// @ts-expect-error: the check can fail
parsed({ tag: "", how: "" }, true);
