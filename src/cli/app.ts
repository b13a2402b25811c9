/**
 * What every command works with. The costly parts are made when they are first asked for, so
 * `sessions` starts no server and `explain` leaves no journal.
 */
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import type { Ask } from "../governance/steps/approval.ts";
import { describeSession, listSessions } from "../journal/catalogue.ts";
import type { Session } from "../loop/session.ts";
import type { RunResult } from "../session/events.ts";
import { createRuntime, type Runtime, sessionsFolder } from "./runtime.ts";
import { type Config, loadConfig } from "./settings/config.ts";
import type { Flags } from "./settings/flags.ts";
import { modelFrom } from "./settings/models.ts";
import { askOn } from "./terminal/question.ts";
import { Renderer } from "./terminal/render.ts";
import { Screen } from "./terminal/screen.ts";
import { Terminal } from "./terminal/terminal.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, interrupted: 130 };

export function exitCodeOf(reason: RunResult["reason"]): number {
  const codes: Partial<Record<string, number>> = {
    done: EXIT.done,
    awaiting_approval: EXIT.waiting,
    aborted: EXIT.interrupted,
  };
  return codes[reason] ?? EXIT.failed;
}

export class App {
  readonly flags: Flags;
  readonly version: string;
  readonly screen: Screen;
  readonly renderer: Renderer;
  /** Only a terminal is ever asked a question. */
  readonly terminal: Terminal | undefined;
  readonly ask: Ask | undefined;
  inRepl = false;
  /** The session of `/demo`, while it waits for `/approve`. */
  guest: Session | undefined;
  #config: Config | undefined;
  #runtime: Promise<Runtime> | undefined;
  #name: string | undefined;
  #begun: Promise<Session> | undefined;
  #action: AbortController | undefined;

  constructor(flags: Flags, version: string) {
    this.flags = flags;
    this.version = version;
    this.screen = new Screen(flags.json === true);
    this.renderer = new Renderer(this.screen);
    this.terminal =
      this.screen.live && process.stdin.isTTY ? new Terminal(this.interrupt) : undefined;
    const { terminal, screen, interrupt } = this;
    const runCommand = async (name: string, rest: string): Promise<void> =>
      (await import("./repl.ts")).runCommand(name, rest, this, { atQuestion: true });
    this.ask = terminal && askOn({ terminal, screen, interrupt, runCommand });
    this.renderer.asks = this.ask !== undefined;
    this.#name = flags.session;
  }

  get config(): Config {
    this.#config ??= loadConfig(this.flags);
    return this.#config;
  }

  /** The session that was named or chosen, or else a new one. */
  get sessionName(): string {
    const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
    this.#name ??= `${stamp}-${randomUUID().slice(0, 4)}`;
    return this.#name;
  }

  /** Fires at Ctrl-C. */
  get signal(): AbortSignal | undefined {
    return this.#action?.signal;
  }

  /** This workspace's sessions, the latest first. */
  ownSessions(): string[] {
    const listed = listSessions(sessionsFolder(this.config));
    return listed
      .filter(({ workspace }) => workspace === this.config.workspace)
      .map(({ name }) => name);
  }

  /** If no session was named, takes `name`, or else the latest. Says whether there is one now. */
  continueLatest(name?: string): boolean {
    this.#name ??= name ?? this.ownSessions()[0];
    return this.#name !== undefined;
  }

  runtime(): Promise<Runtime> {
    this.#runtime ??= this.#createRuntime();
    return this.#runtime;
  }

  /** Opens the session, to look at it. */
  async session(options: { unattended?: boolean } = {}): Promise<Session> {
    const { harness } = await this.runtime();
    const { workspace } = describeSession(sessionsFolder(this.config), this.sessionName) ?? {};
    // Its waiting calls name paths that would mean something else here. A project that moved may go on.
    if (workspace && workspace !== this.config.workspace && existsSync(workspace)) {
      throw new Error(
        `The session "${this.sessionName}" belongs to ${workspace}. Go there, or use another name.`,
      );
    }
    return harness.session(this.sessionName, options);
  }

  /** Opens the session, to work in it. */
  begin(options: { unattended?: boolean } = {}): Promise<Session> {
    this.#begun ??= this.session(options).then(async (session) => {
      const isResumed = describeSession(sessionsFolder(this.config), session.name) !== undefined;
      for (const extension of (await this.runtime()).extensions.values()) {
        await extension.begin?.(session.name, isResumed);
      }
      await session.recover();
      return session;
    });
    return this.#begun;
  }

  /** Runs something that Ctrl-C can stop. */
  async interruptible<T>(action: () => Promise<T>): Promise<T> {
    this.#action = new AbortController();
    try {
      return await action();
    } finally {
      this.#action = undefined;
      this.screen.endLine();
    }
  }

  /** The first stops what is running. The second leaves. */
  readonly interrupt = (): void => {
    this.screen.endLine();
    if (!this.#action || this.#action.signal.aborted) process.exit(EXIT.interrupted);
    this.#action.abort();
  };

  readonly notify = (text: string): void => {
    this.screen.aside(text, "yellow");
    if (this.inRepl && this.screen.json) this.screen.data({ type: "notice", text });
  };

  async close(): Promise<void> {
    const runtime = await this.#runtime?.catch(() => undefined);
    await runtime?.harness.close();
  }

  async #createRuntime(): Promise<Runtime> {
    const { config, flags, ask, notify, version } = this;
    if (config.waiting.length > 0) {
      const withheld = config.waiting.join("; ");
      const problem = `This workspace is not trusted, so these are not in force: ${withheld}.`;
      notify(`${problem} Read them, then run "trust".`);
    }
    const runtime = await createRuntime({
      config,
      flags,
      ask,
      notify,
      version,
      model: modelFrom(config.values, flags),
    });
    runtime.harness.on("*", this.renderer.show);
    return runtime;
  }
}
