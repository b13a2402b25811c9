/**
 * Finds what a `$ref` points at. A schema with an `$id` starts a resource, which has a URI and
 * anchors of its own; a reference is a URI, relative to the resource that it stands in.
 *
 * Nothing is ever fetched: a remote document comes from the caller's map or not at all.
 */
import { type Schema, valueAt } from "./check.ts";
import { type Dialect, dialectNamed } from "./dialects.ts";
import { isObject, type JsonObject } from "./values.ts";

export interface Resource {
  readonly uri: string;
  readonly root: unknown;
  readonly dialect: Dialect;
  readonly anchors: Map<string, JsonObject>;
}

/** The keywords under which schemas are found. An `$id` inside an `enum` is only data. */
const HOLDS_SCHEMAS = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "propertyNames", "contains"],
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contentSchema"],
  ...["additionalProperties", "unevaluatedProperties"],
]);
const HOLDS_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "$defs", "definitions"],
  ...["dependencies", "dependentSchemas"],
]);

export class References {
  readonly resources = new Map<string, Resource>();
  /** For each schema, the resource that it stands in. */
  readonly homes = new Map<unknown, Resource>();
  readonly #documents: Readonly<Record<string, Schema>>;

  constructor(documents: Readonly<Record<string, Schema>>) {
    this.#documents = documents;
  }

  add(uri: string, root: unknown, inherited: Dialect): Resource {
    const resource = this.#open(uri, root, inherited);
    this.#index(root, resource);
    const home = this.homes.get(root) ?? resource;
    this.resources.set(uri, home);
    return home;
  }

  resolve(reference: string, from: Resource): { schema: unknown; resource: Resource } {
    const [uri, fragment] = split(reference, from.uri);
    const resource = this.resources.get(uri) ?? this.#load(uri, from.dialect);
    const isPointer = fragment === "" || fragment.startsWith("/");
    const schema = isPointer ? follow(resource?.root, fragment) : resource?.anchors.get(fragment);
    if (resource && schema !== undefined) {
      return { schema, resource: this.homes.get(schema) ?? resource };
    }
    const hint = resource ? "" : '. A remote schema is never fetched: pass it in "documents"';
    throw new Error(`the reference "${reference}" leads nowhere${hint}`);
  }

  #document(uri: string): Schema | undefined {
    return this.#documents[uri] ?? this.#documents[`${uri}#`];
  }

  #load(uri: string, dialect: Dialect): Resource | undefined {
    const document = this.#document(uri);
    return document === undefined ? undefined : this.add(uri, document, dialect);
  }

  #open(uri: string, root: unknown, inherited: Dialect): Resource {
    const named = isObject(root) && dialectNamed(root.$schema, (id) => this.#document(id));
    const resource = { uri, root, dialect: named || inherited, anchors: new Map() };
    this.resources.set(uri, resource);
    return resource;
  }

  #index(schema: unknown, outer: Resource): void {
    if (Array.isArray(schema)) for (const item of schema) this.#index(item, outer);
    if (!isObject(schema) || this.homes.has(schema)) return;

    let resource = outer;
    if (typeof schema.$id === "string" && !(outer.dialect.legacy && "$ref" in schema)) {
      const [uri, anchor] = split(schema.$id, outer.uri);
      if (uri !== outer.uri) resource = this.#open(uri, schema, outer.dialect);
      if (anchor) resource.anchors.set(anchor, schema);
    }
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof anchor === "string") resource.anchors.set(anchor, schema);
    }
    this.homes.set(schema, resource);

    for (const keyword in schema) {
      const held = schema[keyword];
      if (HOLDS_SCHEMAS.has(keyword)) this.#index(held, resource);
      if (HOLDS_NAMED_SCHEMAS.has(keyword) && isObject(held)) {
        this.#index(Object.values(held), resource);
      }
    }
  }
}

/** The absolute URI of a reference, and its fragment. */
function split(reference: string, base: string): [uri: string, fragment: string] {
  const [address = "", fragment = ""] = reference.split("#");
  try {
    return [address === "" ? base : new URL(address, base).href, decodeURIComponent(fragment)];
  } catch {
    throw new Error(`"${reference}" is not a URI that can be resolved against ${base}`);
  }
}

/** What a JSON Pointer such as `/$defs/price` points at. */
export function follow(root: unknown, pointer: string): unknown {
  const unescaped = (token: string): string => token.replaceAll("~1", "/").replaceAll("~0", "~");
  return valueAt(root, pointer.split("/").slice(1).map(unescaped));
}
