/** Which session a command means. The first choice holds until `/clear`. */

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { describeSession, latestSession } from "../adapters/journal/catalogue.ts";
import { chooseMode } from "../governance/modes/index.ts";
import { ROLES, roleNameOf } from "../governance/roles/index.ts";
import { internalsOf, type Session } from "../session/session.ts";
import { type Runtime, sessionsFolder } from "./runtime.ts";
import type { Config } from "./settings/config.ts";
import type { Flags } from "./settings/flags.ts";
import { isNarrowerRole } from "./settings/tightening.ts";

export interface Sessions {
  /** The folder that holds the journals of all workspaces. */
  folder(): string;
  /** Whether the session has a journal yet. */
  isStored(name: string): boolean;
  /** The session already chosen, or else `name`, or else the latest, if there is one. */
  choose(name?: string): string | undefined;
  /** The session already chosen, or else a new one. */
  current(): string;
  /** Opens the current session, to look at it. */
  open(options?: { unattended?: boolean }): Promise<Session>;
  /** Opens it to work in it. The first time, it tells the extensions and recovers from a crash. */
  begin(options?: { unattended?: boolean }): Promise<Session>;
  /** Closes the current session, and begins a new one in the same mode and role. */
  renew(): Promise<void>;
}

export function sessionsOf(
  flags: Flags,
  config: () => Config,
  runtime: () => Promise<Runtime>,
  notify: (text: string) => void,
): Sessions {
  let chosen = flags.session;
  let isFirst = true;
  let ownRole: string | undefined;
  let begun: Promise<Session> | undefined;
  const folder = (): string => sessionsFolder(config());
  const current = (): string => (chosen ??= newName());
  const isStored = (name: string): boolean => describeSession(folder(), name) !== undefined;

  const open: Sessions["open"] = async (options = {}) => {
    const { harness } = await runtime();
    const { workspace, role } = describeSession(folder(), current()) ?? {};
    // Its paths would mean other files here. If its workspace is gone, the project has only moved.
    if (workspace && workspace !== config().workspace && existsSync(workspace)) {
      const wayOut = "Run Bridle in that folder, or use another session name.";
      throw new Error(`The session "${current()}" belongs to ${workspace}. ${wayOut}`);
    }
    if (isFirst) ownRole = roleKept(role);
    const session = harness.session(current(), { ...options, role: ownRole });
    if (isFirst) setMode(session);
    isFirst = false;
    return session;
  };

  function isFromFlag(setting: "mode" | "role"): boolean {
    const layer = config().layers.findLast(({ values }) => values[setting]);
    return layer !== undefined && [flags.config, `--${setting}`].includes(layer.source);
  }

  /** A role in the settings must not widen a session that began in a narrower one. */
  function roleKept(own: string | undefined): string | undefined {
    const { values, layers } = config();
    if (!own || !values.role || own === values.role || isFromFlag("role")) return undefined;
    const isKept =
      Object.hasOwn({ ...ROLES, ...values.roles }, own) && isNarrowerRole(own, values, layers);
    const [now, other] = isKept ? [own, values.role] : [values.role, own];
    notify(
      `This session began in the role "${own}", and has "${now}". --role ${other} changes that.`,
    );
    return now;
  }

  /** A flag gives the mode. Otherwise the session keeps its own, if that is the stricter. */
  function setMode(session: Session): void {
    const { mode = "default" } = config().values;
    // The setter would store it at once, and a command that only looks must store nothing.
    chooseMode(internalsOf(session).record, isFromFlag("mode") ? mode : session.mode);
    if (session.mode === mode) return;
    notify(`This session keeps its mode "${session.mode}". --mode ${mode} changes that.`);
  }

  async function prepare(session: Session): Promise<Session> {
    const isResumed = isStored(session.name);
    for (const extension of (await runtime()).extensions.values()) {
      await extension.begin?.(session.name, isResumed);
    }
    await session.recover();
    return session;
  }

  const choose: Sessions["choose"] = (name) =>
    (chosen ??= name ?? latestSession(folder(), config().workspace));
  const begin: Sessions["begin"] = (options) => (begun ??= open(options).then(prepare));
  async function renew(): Promise<void> {
    const old = await begin();
    ownRole = roleNameOf(internalsOf(old).kernel, internalsOf(old).record);
    chosen = newName();
    begun = undefined;
    (await begin()).mode = old.mode;
    await old.close();
  }
  return { folder, isStored, choose, current, open, begin, renew };
}

function newName(): string {
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${stamp}-${randomUUID().slice(0, 4)}`;
}
