// This file is only type-checked, against the declarations that the build emits.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { createHarness, defineTool } from "bridle-kernel";
import * as v from "valibot";
import { z } from "zod";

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

interface Customer {
  id: string;
  plan?: "free" | "paid";
}
declare const customer: Customer;
declare const visitor: Customer | undefined;

for (const outputSchema of [z.object({}), toStandardJsonSchema(v.object({})), type({})]) {
  createHarness({ outputSchema });
}
const harness = createHarness({
  tools: [
    defineTool({ ...base, inputSchema: z.object({ to: z.url().optional() }), run: () => "" }),
  ],
});
harness.session("a", { principal: undefined });
harness.session("b", { principal: customer, owner: customer.id });
harness.session("c", { principal: visitor, owner: visitor?.id });
// @ts-expect-error: a principal is an object
harness.session("d", { principal: customer.id });
// @ts-expect-error: this is an error only under exactOptionalPropertyTypes
export const strict: Customer = { id: "", plan: undefined };
