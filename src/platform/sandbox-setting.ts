/** The setting `sandbox`: its shape, and which changes to it only tighten. */
import { advise } from "../kernel/advice.ts";
import { compileSchema } from "../schema/compile.ts";
import { LIST, only, SWITCH } from "../schema/shapes.ts";

export interface Sandbox {
  readonly network?: boolean;
  /** Patterns of the commands that may leave the sandbox without a question. */
  readonly unconfined?: readonly string[];
}

export type SandboxSetting = boolean | Sandbox;

export const SANDBOX_SCHEMA = {
  ...only({ network: SWITCH, unconfined: LIST }),
  type: ["boolean", "object"],
};

/** Returns `undefined` if the sandbox is off. Throws if the setting is malformed. */
export function sandboxOf(setting: SandboxSetting = false): Sandbox | undefined {
  if (typeof setting === "boolean") return setting ? {} : undefined;
  const problem = advise(compileSchema(SANDBOX_SCHEMA)(setting), setting);
  if (problem) throw new Error(`sandbox: ${problem}`);
  return setting;
}

/** Turning it on is no tightening, since confined commands run unasked. Nor is turning it off. */
export function isNarrower(setting?: SandboxSetting, below?: SandboxSetting): boolean {
  const [next, last] = [sandboxOf(setting), sandboxOf(below)];
  if (!next || !last) return next === last;
  if (next.network && !last.network) return false;
  return (next.unconfined ?? []).every((pattern) => last.unconfined?.includes(pattern));
}
