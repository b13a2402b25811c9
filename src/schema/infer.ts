/** The TypeScript type of the values that a schema literal admits. What it cannot follow is `unknown`. */

export type FromSchema<S> = S extends { readonly const: infer Value }
  ? Value
  : S extends { readonly enum: readonly (infer Value)[] }
    ? Value
    : S extends { readonly type: infer Name }
      ? Named<Name extends readonly (infer Each)[] ? Each : Name, S>
      : S extends
            | { readonly anyOf: readonly (infer Form)[] }
            | { readonly oneOf: readonly (infer Form)[] }
        ? FromSchema<Form>
        : unknown;

interface Simple {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type Named<Name, S> = Name extends keyof Simple
  ? Simple[Name]
  : Name extends "array"
    ? (S extends { readonly items: infer Item } ? FromSchema<Item> : unknown)[]
    : Name extends "object"
      ? ObjectOf<S>
      : unknown;

type ObjectOf<S> = S extends { readonly properties: infer Properties }
  ? Flat<Fields<Properties, S extends { readonly required: readonly (infer Key)[] } ? Key : never>>
  : Record<string, S extends { readonly additionalProperties: infer V } ? FromSchema<V> : unknown>;

type Fields<P, Needed> = {
  -readonly [Key in keyof P as Key extends Needed ? Key : never]: FromSchema<P[Key]>;
} & {
  -readonly [Key in keyof P as Key extends Needed ? never : Key]?: FromSchema<P[Key]>;
};

/** Makes an editor show one object rather than an intersection. */
type Flat<T> = { [Key in keyof T]: T[Key] } & {};
