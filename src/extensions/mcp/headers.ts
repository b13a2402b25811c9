/**
 * On HTTP the modern era copies parts of a request into headers, so that a gateway need not read
 * the body. A stranger names these headers and a model fills them, so neither is taken as it is.
 */

import { fields } from "../../schema/loose.ts";
import { type JsonObject, quote } from "../../schema/values.ts";

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES: readonly unknown[] = ["string", "integer", "boolean"];

export function mirrored(
  { method, params }: JsonObject,
  schemaOf: (tool: unknown) => unknown,
): JsonObject {
  const { name, uri, arguments: input } = fields(params);
  const marked = method === "tools/call" ? marksIn(schemaOf(name), input) : [];
  const values = [
    ["mcp-method", method],
    ["mcp-name", name ?? uri],
    ...marked.map(({ header, value }) => [`mcp-param-${header}`, value]),
  ];
  const given = values.filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(given.map(([header, value]) => [header, encoded(String(value))]));
}

/** Throws if a tool's schema asks for a header that the protocol forbids. */
export function checkHeaders({ name, inputSchema }: JsonObject): void {
  const seen = new Set<string>();
  for (const { header, type } of marksIn(inputSchema, undefined)) {
    const isValid = typeof header === "string" && HEADER_NAME.test(header);
    if (!isValid || !MIRRORED_TYPES.includes(type) || seen.has(header.toLowerCase())) {
      throw new Error(`${quote(name)} has an x-mcp-header that is not allowed: ${quote(header)}`);
    }
    seen.add(header.toLowerCase());
  }
}

function marksIn(schema: unknown, value: unknown): JsonObject[] {
  const { "x-mcp-header": header, type, properties } = fields(schema);
  const inner = Object.entries(fields(properties));
  const below = inner.flatMap(([key, each]) => marksIn(each, fields(value)[key]));
  return header === undefined ? below : [{ header, type, value }, ...below];
}

function encoded(value: string): string {
  const isPlain = !/[^ -~]|^ | $|^=\?base64\?.*\?=$/.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}
