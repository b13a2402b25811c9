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
  const check = new Compiler(options).compileRoot(schema);
  return (value) => {
    const visit: Visit = { issues: [] };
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

class Compiler {
  readonly #options: SchemaOptions;
  readonly #references: References;
  readonly #compiled = new Map<unknown, Check>();
  /** For each name that a `$dynamicRef` uses: its check in every resource that has that anchor. */
  readonly #dynamic = new Map<string, Map<string, Check>>();

  constructor(options: SchemaOptions) {
    this.#options = options;
    this.#references = new References(options.documents ?? {});
  }

  compileRoot(schema: Schema): Check {
    const dialect = DIALECTS[this.#options.dialect ?? "2020-12"];
    const resource = this.#references.add("schema://root/", schema, dialect);
    const check = this.#compile(schema, resource);
    this.#compileDynamicAnchors();
    return this.#dynamic.size > 0 ? inside(resource, check) : check;
  }

  #compile(schema: unknown, outer: Resource): Check {
    if (typeof schema === "boolean") return schema ? pass : refuse;
    if (!isObject(schema)) throw new Error(`a schema must be an object, not ${describe(schema)}`);
    const known = this.#compiled.get(schema);
    if (known) return known;

    // A schema may refer to itself, so a placeholder is stored before its keywords are compiled.
    let check = pass;
    this.#compiled.set(schema, (value, visit) => check(value, visit));
    const resource = this.#references.homeOf(schema) ?? outer;
    check = this.#compileKeywords(schema, resource);
    if (schema.$id !== undefined) check = inside(resource, check);
    return check;
  }

  #compileKeywords(schema: JsonObject, resource: Resource): Check {
    const { legacy, keywords } = resource.dialect;
    if (legacy && schema.$ref !== undefined) return this.#reference(schema.$ref, resource);

    const compile = (subschema: unknown): Check => this.#compile(subschema, resource);
    const checks: Check[] = [];
    const lastChecks: Check[] = [];
    for (const keyword in schema) {
      if (schema[keyword] === undefined) continue;
      const isAsserted = keyword === "format" && this.#options.assertFormats;
      const build = isAsserted ? formatKeyword : keywords.get(keyword);
      const check = build?.(schema[keyword], { keyword, schema, compile });
      if (check) (keyword.startsWith("unevaluated") ? lastChecks : checks).push(check);
    }
    if (schema.$ref !== undefined) checks.push(this.#reference(schema.$ref, resource));
    if (schema.$dynamicRef !== undefined && !legacy) {
      checks.push(this.#dynamicReference(schema.$dynamicRef, resource));
    }
    return lastChecks.length > 0 ? tracking(every([...checks, ...lastChecks])) : every(checks);
  }

  #reference(reference: unknown, from: Resource): Check {
    const { schema, resource } = this.#references.resolve(String(reference), from);
    const check = this.#compile(schema, resource);
    return resource === from ? check : inside(resource, check);
  }

  /** Like `$ref`, but the outermost resource on the way here that has the same anchor wins. */
  #dynamicReference(reference: unknown, from: Resource): Check {
    const written = this.#reference(reference, from);
    const name = String(reference).split("#")[1] ?? "";
    const { schema } = this.#references.resolve(String(reference), from);
    if (!isObject(schema) || schema.$dynamicAnchor !== name) return written;

    const candidates = this.#dynamic.get(name) ?? new Map<string, Check>();
    this.#dynamic.set(name, candidates);
    return (value, visit) => {
      const outermost = visit.scope?.find((uri) => candidates.has(uri));
      (candidates.get(outermost ?? "") ?? written)(value, visit);
    };
  }

  #compileDynamicAnchors(): void {
    const before = this.#compiled.size;
    for (const [name, candidates] of this.#dynamic) {
      for (const resource of this.#references.resources.values()) {
        const schema = resource.anchors.get(name);
        if (schema?.$dynamicAnchor !== name) continue;
        candidates.set(resource.uri, inside(resource, this.#compile(schema, resource)));
      }
    }
    // What was just compiled may have brought in more documents, with more anchors.
    if (this.#compiled.size > before) this.#compileDynamicAnchors();
  }
}

function inside({ uri }: Resource, check: Check): Check {
  return (value, visit) => {
    const scope = visit.scope ?? [];
    check(value, scope.includes(uri) ? visit : { ...visit, scope: [...scope, uri] });
  };
}

/** `unevaluated*` sees what its own schema evaluated, and nothing that its neighbours did. */
function tracking(check: Check): Check {
  return (value, visit) => {
    const evaluated = new Set<string | number>();
    check(value, { ...visit, evaluated });
    for (const key of evaluated) visit.evaluated?.add(key);
  };
}
