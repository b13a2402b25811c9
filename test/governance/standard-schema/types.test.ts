import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT } from "../../support/cli.ts";
import { assertCompiles } from "./as-user.ts";

// As in Zod, the optional fields of `Library` may also be `undefined`.
const USER = `
import { createHarness, defineTool } from "bridle-kernel";

type Issue = { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined };
interface Library<T> {
  "~standard": {
    types?: { input: unknown; output: T } | undefined;
    validate(value: unknown): { value: T; issues?: undefined } | { issues: readonly Issue[] };
    jsonSchema: { input(options: { target: string }): Record<string, unknown> };
  };
}
declare const schema: Library<{ cents: number }>;
const base = { name: "pay", description: "", inputSchema: schema, outputSchema: schema };
const pay = defineTool({ ...base, run: ({ cents }) => cents.toFixed() });
// @ts-expect-error: the input has no such field
defineTool({ ...base, run: ({ euros }) => euros });

interface Customer { id: string; plan?: "free" | "paid" }
declare const customer: Customer;
declare const visitor: Customer | undefined;
const harness = createHarness({ tools: [pay], outputSchema: schema });
harness.session("a", { principal: customer, owner: customer.id });
harness.session("b", { principal: visitor, owner: visitor?.id });
harness.session("c", { principal: undefined });
// @ts-expect-error: a principal is an object
harness.session("d", { principal: "31" });
`;

test("a Standard Schema and any principal compile under the options of tsc --init", (t) =>
  assertCompiles(t, USER));

test("each type that the manual shows or lists can be imported", async (t) => {
  const pages = ["library", "journal", "knowledge", "models", "mcp", "settings", "service"];
  const text = pages.map((page) => readFileSync(`${ROOT}lessons/reference/${page}.md`)).join("\n");
  const shown = text.match(/(?<=^(?:export )?(?:interface|type) )[A-Z]\w+/gm);
  const [table] = /^## Other types\n.*?(?=^# )/ms.exec(text);
  const names = new Set([...shown, ...table.match(/(?<=`)[A-Z][a-z]\w+(?=`)/g)]);
  assert.ok(names.size > 40);
  await assertCompiles(t, `import type { ${[...names]} } from "bridle-kernel";`);
});
