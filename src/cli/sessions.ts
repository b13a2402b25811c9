/** Which session a command means. The first choice holds until `/clear`. */

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { describeSession, latestSession } from "../journal/catalogue.ts";
import type { Session } from "../loop/session.ts";
import { type Runtime, sessionsFolder } from "./runtime.ts";
import type { Config } from "./settings/config.ts";
import type { Flags } from "./settings/flags.ts";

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
  /** Closes the current session, and begins a new one in the same mode. */
  renew(): Promise<void>;
}

export function sessionsOf(
  flags: Flags,
  config: () => Config,
  runtime: () => Promise<Runtime>,
  notify: (text: string) => void,
): Sessions {
  let chosen = flags.session;
  let isModeSet = false;
  let begun: Promise<Session> | undefined;
  const folder = (): string => sessionsFolder(config());
  const current = (): string => (chosen ??= newName());
  const isStored = (name: string): boolean => describeSession(folder(), name) !== undefined;

  const open: Sessions["open"] = async (options = {}) => {
    const { harness } = await runtime();
    const { workspace } = describeSession(folder(), current()) ?? {};
    // Its paths would mean other files here. If its workspace is gone, the project has only moved.
    if (workspace && workspace !== config().workspace && existsSync(workspace)) {
      const wayOut = "Run Bridle in that folder, or use another session name.";
      throw new Error(`The session "${current()}" belongs to ${workspace}. ${wayOut}`);
    }
    const session = harness.session(current(), options);
    if (!isModeSet) setMode(session);
    isModeSet = true;
    return session;
  };

  /** A flag gives the mode. Otherwise the session keeps its own, if that is the stricter. */
  function setMode(session: Session): void {
    const { source, values } = config().layers.findLast(({ values }) => values.mode) ?? {};
    const { mode = "default" } = values ?? {};
    const isFromFlag = source !== undefined && [flags.config, "--mode"].includes(source);
    session.mode = isFromFlag ? mode : session.mode;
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
