/**
 * Turns a JSON Schema into a function, without `eval`: each keyword becomes a closure, and a schema
 * is the list of its keywords' closures. This file is the wiring; start with `keywords.ts`.
 */
import { type Check, every, type Issue, report, type Schema, type Visit } from "./check.ts";
import { DIALECTS } from "./dialects.ts";
import { formatKeyword } from "./formats.ts";
import { References, type Resource } from "./references.ts";
import { describe, isObject, type JsonObject } from "./values.ts";

export interface SchemaOptions {
  /** For a schema with no `$schema`. The default is 2020-12. */
  readonly dialect?: keyof typeof DIALECTS;
  /** The remote schemas that references may name, by URI. */
  readonly documents?: Readonly<Record<string, Schema>>;
  /** Refuse a string that does not fit its `format`. The standard's default is not to. */
  readonly assertFormats?: boolean;
}

/** Returns no issues for a value that fits. Never throws for a JSON value. */
export type Validator = (value: unknown) => Issue[];

/** Throws if the schema is broken, so that the mistake shows at start-up. */
export function compileSchema(schema: Schema, options: SchemaOptions = {}): Validator {
  const check = compileRoot(schema, options);
  return (value) => {
    const visit: Visit = { issues: [], path: [], scope: [] };
    try {
      check(value, visit);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      report(visit, "$ref", "nests too deeply to check, or its schema refers to itself forever");
    }
    return visit.issues;
  };
}

const pass: Check = () => {};
const refuse: Check = (_, visit) => report(visit, "false", "is not allowed");

function compileRoot(root: Schema, options: SchemaOptions): Check {
  const references = new References(options.documents ?? {});
  const compiled = new Map<unknown, Check>();
  /** For each name that a `$dynamicRef` uses: its check in every resource that has that anchor. */
  const dynamic = new Map<string, Map<string, Check>>();

  const home = references.add("schema://root/", root, DIALECTS[options.dialect ?? "2020-12"]);
  const rootCheck = compile(root, home);
  compileDynamicAnchors();
  // Only a `$dynamicRef` asks which documents were entered.
  return dynamic.size > 0 ? inside(home, rootCheck) : rootCheck;

  function compile(schema: unknown, outer: Resource): Check {
    if (typeof schema === "boolean") return schema ? pass : refuse;
    if (!isObject(schema)) throw new Error(`a schema must be an object, not ${describe(schema)}`);
    const known = compiled.get(schema);
    if (known) return known;

    // A schema may refer to itself, so a placeholder is stored before its keywords are compiled.
    let check = pass;
    compiled.set(schema, (value, visit) => check(value, visit));
    const resource = references.homes.get(schema) ?? outer;
    check = compileKeywords(schema, resource);
    if (schema.$id !== undefined) check = inside(resource, check);
    return check;
  }

  function compileKeywords(schema: JsonObject, resource: Resource): Check {
    const { legacy, keywords } = resource.dialect;
    const { $ref, $dynamicRef } = schema;
    if (legacy && $ref !== undefined) return reference($ref, resource);

    const inner = (subschema: unknown): Check => compile(subschema, resource);
    const checks: Check[] = [];
    const lastChecks: Check[] = [];
    for (const keyword in schema) {
      if (schema[keyword] === undefined) continue;
      const isAsserted = keyword === "format" && options.assertFormats;
      const build = isAsserted ? formatKeyword : keywords.get(keyword);
      const check = build?.(schema[keyword], { keyword, schema, compile: inner });
      if (check) (keyword.startsWith("unevaluated") ? lastChecks : checks).push(check);
    }
    if ($ref !== undefined) checks.push(reference($ref, resource));
    if ($dynamicRef !== undefined && !legacy) checks.push(dynamicReference($dynamicRef, resource));
    return lastChecks.length > 0 ? tracking(every([...checks, ...lastChecks])) : every(checks);
  }

  function reference(uri: unknown, from: Resource): Check {
    const { schema, resource } = references.resolve(String(uri), from);
    const check = compile(schema, resource);
    return resource === from ? check : inside(resource, check);
  }

  /** Like `$ref`, but the outermost resource on the way here that has the same anchor wins. */
  function dynamicReference(uri: unknown, from: Resource): Check {
    const written = reference(uri, from);
    const name = String(uri).split("#")[1] ?? "";
    const { schema } = references.resolve(String(uri), from);
    if (!isObject(schema) || schema.$dynamicAnchor !== name) return written;

    const candidates = dynamic.get(name) ?? new Map<string, Check>();
    dynamic.set(name, candidates);
    return (value, visit) => {
      const outermost = visit.scope.find((entered) => candidates.has(entered));
      (candidates.get(outermost ?? "") ?? written)(value, visit);
    };
  }

  function compileDynamicAnchors(): void {
    const before = compiled.size;
    for (const [name, candidates] of dynamic) {
      for (const resource of references.resources.values()) {
        const schema = resource.anchors.get(name);
        if (schema?.$dynamicAnchor !== name) continue;
        candidates.set(resource.uri, inside(resource, compile(schema, resource)));
      }
    }
    // What was just compiled may have brought in more documents, with more anchors.
    if (compiled.size > before) compileDynamicAnchors();
  }
}

function inside({ uri }: Resource, check: Check): Check {
  return (value, visit) =>
    check(value, visit.scope.includes(uri) ? visit : { ...visit, scope: [...visit.scope, uri] });
}

/** `unevaluated*` sees what its own schema evaluated, and nothing that its neighbours did. */
function tracking(check: Check): Check {
  return (value, visit) => {
    const evaluated = new Set<string | number>();
    check(value, { ...visit, evaluated });
    for (const key of evaluated) visit.evaluated?.add(key);
  };
}
