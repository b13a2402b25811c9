/**
 * Standard Schema is the shape that Zod, Valibot and ArkType share. Read as JSON Schema, such an
 * object has no known keyword and would accept everything. So it is told apart here.
 */
import { formatPath, type Schema } from "./check.ts";
import { isPlain, type JsonObject } from "./values.ts";

type Convert = (options: { readonly target: "draft-2020-12" }) => JsonObject;
type Key = PropertyKey | { readonly key: PropertyKey };
type Checked<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly Key[] | undefined;
      }[];
    };

export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly types?: { readonly output: Output } | undefined;
    readonly validate: (value: unknown) => Checked<Output> | Promise<Checked<Output>>;
    readonly jsonSchema?: { readonly input: Convert } | undefined;
  };
}

export function isStandard(schema: unknown): schema is StandardSchema {
  if (!(schema as Partial<StandardSchema> | undefined)?.["~standard"]) return false;
  // Zod's `toJSONSchema` hides the mark on the plain JSON Schema that it returns.
  return !isPlain(schema) || Object.keys(schema as object).includes("~standard");
}

/** What a model is shown, and the gate checks. Throws for anything that is neither kind of schema. */
export function jsonSchemaOf(schema: unknown): Schema {
  if (!isStandard(schema)) return plainSchema(schema);
  const { jsonSchema } = schema["~standard"];
  // Zod hides the mark on the JSON Schema that it returns, and a copy leaves that behind.
  if (jsonSchema) return { ...jsonSchema.input({ target: "draft-2020-12" }) };
  throw new Error("it cannot give its JSON Schema. Upgrade its library, or wrap it so that it can");
}

/**
 * The schema without what it says of a text's form. A library cannot put all of its own check into
 * JSON Schema, such as a pattern's flags, so only that check may refuse a text.
 */
export function withoutTextChecks(schema: Schema): Schema {
  function loosen(part: unknown, isSchema: boolean): unknown {
    if (Array.isArray(part)) return part.map((item) => loosen(item, true));
    if (!isPlain(part)) return part;
    const entries = Object.entries(part).flatMap(([key, value]) => {
      if (!isSchema) return [[key, loosen(value, true)]];
      if (/^(format|pattern|not)$/.test(key)) return [];
      if (/^(const|enum|default|examples)$/.test(key)) return [[key, value]];
      // A name may fit a pattern only with its flags.
      if (key === "additionalProperties" && "patternProperties" in part) return [[key, true]];
      // Two forms that differed only in a pattern now both fit.
      const name = key === "oneOf" && !("anyOf" in part) ? "anyOf" : key;
      return [
        [name, loosen(value, !/^(properties|patternProperties|\$defs|definitions)$/.test(key))],
      ];
    });
    return Object.fromEntries(entries);
  }
  return loosen(schema, true) as Schema;
}

/** Throws for anything but a JSON Schema. */
export function plainSchema(schema: unknown): Schema {
  if (typeof schema === "boolean") return schema;
  if (isStandard(schema)) throw new Error("it is a Standard Schema, and no part reads those");
  if (!isPlain(schema) || (schema as JsonObject).jsonSchema) {
    throw new Error("it is neither a JSON Schema object nor a Standard Schema");
  }
  JSON.stringify(schema, function (this: JsonObject, key, value) {
    if (!isStandard(this[key])) return value;
    throw new Error(
      `"${key}" is a Standard Schema inside a plain object. Make the whole of it one`,
    );
  });
  return schema as JsonObject;
}

/** Runs the schema's own code. Rejects if that throws. */
export async function parse(
  schema: StandardSchema,
  value: unknown,
): Promise<{ value: unknown } | { problems: string[] }> {
  const checked = await schema["~standard"].validate(value);
  if (!checked.issues) return { value: checked.value };
  const problems = Array.from(checked.issues, ({ message, path = [] }) => {
    const keys = Array.from(path, (each) => (typeof each === "object" ? each.key : each));
    const where = formatPath(keys.map((key) => (typeof key === "symbol" ? String(key) : key)));
    return where ? `"${where}": ${message}` : message;
  });
  return { problems };
}
