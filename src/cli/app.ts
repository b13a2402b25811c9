/**
 * What every command works with. The costly parts are made when they are first asked for, so
 * `sessions` starts no server and `explain` leaves no journal.
 */

import type { Ask } from "../kernel/part.ts";
import type { Session } from "../session/session.ts";
import { EXIT } from "./exit.ts";
import { createRuntime, type Runtime, type RuntimeOptions } from "./runtime.ts";
import { type Sessions, sessionsOf } from "./sessions.ts";
import { type Config, loadConfig, warnIfUntrusted } from "./settings/config.ts";
import type { Arguments, Flags } from "./settings/flags.ts";
import { mentionInit } from "./settings/init-hints.ts";
import { modelFrom } from "./settings/models.ts";
import { type CtrlC, ctrlCOn } from "./terminal/ctrl-c.ts";
import { askOn, type RunCommand } from "./terminal/question.ts";
import { Renderer } from "./terminal/render.ts";
import { Screen } from "./terminal/screen.ts";
import { Terminal } from "./terminal/terminal.ts";

/** How Bridle was started. */
export interface Launch {
  readonly flags: Flags;
  readonly version: string;
  readonly inRepl: boolean;
}

export interface App extends Launch {
  readonly screen: Screen;
  readonly renderer: Renderer;
  readonly ctrlC: CtrlC;
  /** Only a terminal is ever asked a question. */
  readonly terminal?: Terminal;
  readonly ask?: Ask;
  readonly sessions: Sessions;
  /** The session of `/demo`, while it waits for `/approve`. */
  guest?: Session;
  config(): Config;
  /** Only the first use builds it, so only that one can give `options`. */
  runtime(options?: Partial<RuntimeOptions>): Promise<Runtime>;
  notify(text: string): void;
  /** Shows a command's result, and returns the exit code for it. */
  finish(text: string, data?: object, succeeded?: boolean): number;
  close(): Promise<void>;
}

/** A command. `text` is what followed its name, and `signal` fires at Ctrl-C. Returns the exit code. */
export type Action = (app: App, use: Use) => Promise<number>;
export interface Use extends Partial<Arguments> {
  readonly text: string;
  readonly flags: Flags;
  readonly signal?: AbortSignal;
}

/** `runCommand` runs a command that is typed at a question. */
export function createApp(launch: Launch, runCommand: RunCommand): App {
  const { flags, version, inRepl } = launch;
  const screen = new Screen(flags.json === true);
  const ctrlC = ctrlCOn(screen);
  const terminal = screen.live && process.stdin.isTTY ? new Terminal(ctrlC) : undefined;
  const ask = terminal && askOn({ terminal, screen, interrupt: ctrlC.press, runCommand });
  const renderer = new Renderer(screen);
  renderer.asks = ask !== undefined;

  let loaded: Config | undefined;
  let started: Promise<Runtime> | undefined;
  const config = (): Config => (loaded ??= loadConfig(flags));
  const runtime: App["runtime"] = (options) => (started ??= startRuntime(options));
  const sessions = sessionsOf(flags, config, runtime, notify);

  async function startRuntime(options?: Partial<RuntimeOptions>): Promise<Runtime> {
    warnIfUntrusted(config(), notify);
    const model = modelFrom(config().values, flags);
    const work = screen.live ? renderer.work : undefined;
    const made = await createRuntime({
      config: config(),
      flags,
      ask,
      notify,
      version,
      model,
      work,
      ...options,
    });
    made.harness.on("*", renderer.show);
    mentionInit(config(), made.harness, notify);
    return made;
  }

  function notify(text: string): void {
    screen.aside(text, "yellow");
    if (inRepl && screen.json) screen.data({ type: "notice", text });
  }

  function finish(text: string, data?: object, succeeded = true): number {
    screen.result(text, data);
    return succeeded ? EXIT.done : EXIT.failed;
  }

  async function close(): Promise<void> {
    const made = await started?.catch(() => undefined);
    await made?.harness.close();
  }

  const user = { screen, renderer, ctrlC, terminal, ask, notify, finish };
  return { ...launch, ...user, sessions, config, runtime, close };
}
