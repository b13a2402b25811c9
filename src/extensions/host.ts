/** What the command line lends to an extension, and what it expects back. */

import type { Extension } from "../governance/extensions/index.ts";
import type { Places } from "../governance/paths/places.ts";
import type { Model } from "../kernel/loop/model.ts";
import type { Ask } from "../kernel/part.ts";
import type { ToolContext } from "../kernel/tool.ts";
import type { Schema } from "../schema/check.ts";
import type { JsonObject } from "../schema/values.ts";
import type { Harness } from "../session/assemble.ts";
import type { Session } from "../session/session.ts";

/** An extension's folder has one file that exports these two. */
export interface Module<Setting> {
  /** For its part of the settings. */
  schema(source: string): Schema;
  /** Throws for a mistake in that part which a schema cannot see. */
  verify?(given: Given<Setting>): void;
  /** Gets that part from each layer that has one, the lowest first. Gives nothing if it is off. */
  load(settings: readonly Given<Setting>[], host: Host): Promise<Loaded | undefined>;
}

export interface Given<T> {
  readonly value: T;
  readonly source: string;
}

export interface Host extends Pick<ToolContext, "mayRead"> {
  readonly places: Places;
  /** `$BRIDLE_HOME`. */
  readonly home: string;
  /** The folders of its own that were found, such as the usual places for skills. */
  readonly folders: readonly string[];
  /** For programs: ours, without the models' keys. */
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly version: string;
  readonly mode: string;
  readonly roles: readonly string[];
  readonly toolNames: readonly string[];
  readonly front?: Front;
  /** A path from the settings, made absolute. */
  locate(path: string): string;
  /** A private folder for this workspace's memory, say. */
  stateFolder(kind: string): string;
  journalOf(session: string): string;
  /** The model in use, or one by name. */
  model(spec?: string): Model | undefined;
  mask(text: string): string;
  notify(text: string): void;
  /** Adds a layer for the extensions that load later. Rejects, adding nothing, if it does not fit. */
  addSettings(source: string, values: Readonly<Record<string, unknown>>): Promise<void>;
}

/** The MCP client in front of us, which hears what the servers behind us ask and announce. */
export interface Front {
  readonly capabilities: JsonObject;
  request(
    server: string,
    method: string,
    params: JsonObject,
    signal?: AbortSignal,
  ): Promise<JsonObject>;
  notify(server: string, method: string, params: JsonObject): void;
}

export interface Loaded extends Extension {
  /** Called when work in a session begins. */
  begin?(session: string, isResumed: boolean): Promise<void>;
  /** Answers its `/command`. */
  describe?(text: string): string;
  /** Further commands, each of which makes a prompt from what follows its name. */
  readonly prompts?: ReadonlyMap<string, (text: string) => string>;
}

/** What a command gets that takes over standard input and output. */
export interface Service {
  /** The name of the one server to stand in for, if any. */
  readonly proxied?: string;
  readonly input: AsyncIterable<string>;
  readonly version: string;
  send(message: object): void;
  start(client: { ask: Ask; front: Host["front"] }): Promise<Served>;
}

export interface Served extends Pick<Host, "mask" | "mayRead"> {
  readonly harness: Harness;
  /** A call in it cannot wait for a later answer. */
  readonly session: Session;
  /** The extension that serves, if it has loaded. */
  readonly extension?: Loaded;
}

/** A prompt from a template: `text` takes the place of `$ARGUMENTS`, or else follows. */
export function fillIn(template: string, text: string): string {
  if (template.includes("$ARGUMENTS")) return template.replaceAll("$ARGUMENTS", () => text);
  return `${template}\n\n${text}`.trim();
}

/** Expands `${NAME}` and `${NAME:-default}`. A name that is not set stays as it is written. */
export function expandVariables(text: string): string {
  const { env } = process;
  return text.replace(
    /\$\{(\w+)(?::-([^{}]*))?\}/g,
    (written, name, otherwise) => env[name] || (otherwise ?? env[name] ?? written),
  );
}
