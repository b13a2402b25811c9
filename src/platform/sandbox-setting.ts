/** The setting `sandbox`: its shape, and which changes to it only tighten. */
import { advise } from "../kernel/advice.ts";
import { compileSchema } from "../schema/compile.ts";
import { LIST, only, SWITCH } from "../schema/shapes.ts";

export interface Sandbox {
  readonly network?: boolean;
  /** Patterns of the commands that may leave the sandbox without a question. */
  readonly unconfined?: readonly string[];
  /** More of the home folder for commands to read. */
  readonly readable?: readonly string[];
}

export type SandboxSetting = boolean | Sandbox;

export const SANDBOX_SCHEMA = {
  ...only({ network: SWITCH, unconfined: LIST, readable: LIST }),
  type: ["boolean", "object"],
};

/** Returns `undefined` if the sandbox is off. Throws if the setting is malformed. */
export function sandboxOf(setting: SandboxSetting = false): Sandbox | undefined {
  if (typeof setting === "boolean") return setting ? {} : undefined;
  const problem = advise(compileSchema(SANDBOX_SCHEMA)(setting), setting);
  if (problem) throw new Error(`sandbox: ${problem}`);
  return setting;
}

/** What holds of a setting that may only tighten `below`. Returns `undefined` if nothing does. */
export function tighterSandbox(
  setting?: SandboxSetting,
  below?: SandboxSetting,
): SandboxSetting | undefined {
  const [next, last] = [sandboxOf(setting), sandboxOf(below)];
  if (!next) return last ? undefined : setting;
  // With no sandbox a command has the network and reads everything. Only `unconfined` can loosen.
  if (!last) return setting === true || { ...next, unconfined: undefined };
  const isWithin = (list: "unconfined" | "readable"): boolean =>
    (next[list] ?? []).every((item) => last[list]?.includes(item));
  const isNarrower =
    (!next.network || last.network) && isWithin("unconfined") && isWithin("readable");
  return isNarrower ? setting : undefined;
}
