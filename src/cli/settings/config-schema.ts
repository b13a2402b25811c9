/** What a settings file may hold: the core's settings, and those that the command line adds. */

import type { ModelOptions } from "../../adapters/models/endpoint.ts";
import type { Role } from "../../governance/roles/index.ts";
import { rolesSchema } from "../../governance/roles/index.ts";
import type { Permissions } from "../../governance/rules/index.ts";
import { listsOf } from "../../governance/rules/index.ts";
import { PARTS } from "../../harness.ts";
import { declared } from "../../kernel/declarations.ts";
import type { Settings } from "../../kernel/part.ts";
import { SANDBOX_SCHEMA, type SandboxSetting } from "../../platform/sandbox-setting.ts";
import { COUNT, LIST, only, SWITCH, TEXT } from "../../schema/shapes.ts";
import { withSessions } from "../../session/assemble.ts";
import { EXTENSIONS } from "./extensions.ts";

export interface Values
  extends Settings,
    Pick<ModelOptions, "baseUrl" | "providers" | "maxOutputTokens" | "idleTimeoutMs"> {
  readonly permissions?: Permissions;
  readonly roles?: Readonly<Record<string, Role & { readonly permissions?: Permissions }>>;
  readonly sandbox?: SandboxSetting;
  readonly model?: string;
  readonly fallback?: readonly string[];
  /** Those of the extensions, each of which checks its own. */
  readonly [key: string]: unknown;
}

export interface Layer {
  /** A file, a variable or a flag. */
  readonly source: string;
  readonly values: Values;
  /** A file's text, so that whoever checks a part of it can point at a line. */
  readonly text?: string;
  /** For a variable, `BRIDLE_MODEL`. For a flag, `--model`. */
  readonly besideModel?: string;
  /** Bridle made this layer itself, so it may hold keys that a user cannot write. */
  readonly isOurs?: boolean;
  /** For the file of a folder above the workspace, the way up to that folder: `../..`. */
  readonly up?: string;
  /** For the workspace's own file, the workspace. Its path rules start there wherever they are used. */
  readonly folder?: string;
  /** All that the file of a folder above says. `values` has only what tightens. */
  readonly written?: Values;
}

const PROVIDER = only({
  wire: { enum: ["chat", "anthropic", "responses"] },
  baseUrl: TEXT,
  keyEnv: TEXT,
  tokenEnv: TEXT,
  urlEnv: TEXT,
  keyless: SWITCH,
  hosts: LIST,
  keyPrefix: TEXT,
  models: TEXT,
  contextWindow: COUNT,
  tellsWindow: SWITCH,
  maxOutputTokens: COUNT,
  truncates: SWITCH,
  textOnly: SWITCH,
  strict: SWITCH,
  foreignSignature: TEXT,
  capField: TEXT,
  reasoning: { enum: ["never", "always", "tags"] },
  headers: { type: "object", additionalProperties: TEXT },
});

/** A program may pass several sets of rules, but a file has one. */
export const CORE_SETTINGS = {
  ...declared(withSessions(PARTS), "settings"),
  permissions: only(listsOf(PARTS, "general")),
  roles: rolesSchema(only(listsOf(PARTS, "role"))),
};

export const SETTINGS_SCHEMA = only({
  $schema: TEXT,
  ...CORE_SETTINGS,
  sandbox: SANDBOX_SCHEMA,
  model: TEXT,
  baseUrl: TEXT,
  fallback: LIST,
  providers: { type: "object", additionalProperties: PROVIDER },
  maxOutputTokens: COUNT,
  idleTimeoutMs: COUNT,
  ...Object.fromEntries(EXTENSIONS.map(({ key }) => [key, {}])),
});
