/** How messages reach an MCP server, and the usual way: as lines, to a program that we start. */
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createMask } from "../../governance/secrets/mask.ts";
import { type Clock, systemClock, within } from "../../kernel/clock.ts";
import { secretsIn } from "../../platform/environment.ts";
import { linesOf } from "../../platform/lines.ts";
import { end, start } from "../../platform/processes.ts";
import { fromWholeWord } from "../../schema/words.ts";
import { expandVariables } from "../host.ts";
import { LONGEST_MESSAGE, type Peer, type RpcError } from "./rpc.ts";
import type { ServerSettings } from "./settings.ts";

export interface Transport {
  send(message: object): void;
  close(): Promise<void>;
}

/** What a transport is given. */
export interface Link {
  /** Gets what the server sends. */
  readonly peer: Peer;
  readonly cwd: string;
  readonly clock: Clock;
  mask(text: string): string;
  revision(): string | undefined;
  schemaOf(tool: unknown): unknown;
  /** Says that notifications have stopped for good, and why. */
  onDeaf(reason: RpcError): void;
  /** Says that the server is gone, and why. */
  end(reason: Error): void;
}

export const TOO_LONG = `it sent a message of over ${LONGEST_MESSAGE} characters`;

/** A server gets these and what its entry gives it, and so none of our secrets by accident. */
const INHERITED = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LANG", "TMPDIR"];
/** For each of the steps of a shutdown: end of input, SIGTERM, SIGKILL. */
export const SHUTDOWN_MS = 500;
/** The last of a server's log usually says why it died. More is kept, so a secret is masked whole. */
const LOG = { shown: 300, kept: 100_000 };

export function stdio(settings: ServerSettings, link: Link): Transport {
  const { command, args = [], env = {}, passThrough } = settings;
  if (!command) throw new Error('it has no "command"');
  const { cwd, peer } = link;
  if (!existsSync(cwd)) throw new Error(`its "cwd", ${cwd}, does not exist`);
  const variables = Object.fromEntries([
    ...(passThrough ? Object.keys(process.env) : INHERITED).map((name) => [
      name,
      process.env[name],
    ]),
    ...Object.entries(env).map(([name, value]) => [name, expandVariables(String(value))]),
  ]);
  const [program = "", ...words] = [command, ...args]
    .map(String)
    .map((word) => (passThrough ? word : expandVariables(word)));
  const child = start(program, words, { cwd, env: variables });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log += text;
    if (log.length > LOG.kept) log = fromWholeWord(log.slice(-LOG.kept));
  });
  const ended = once(child, "close").then(
    ([code, signal]) => {
      const said = link
        .mask(createMask(secretsIn(variables))(log))
        .trim()
        .slice(-LOG.shown);
      return `it exited with ${code ?? signal}${said && `, saying: ${said}`}`;
    },
    (error: Error) => `it could not be started (${error.message})`,
  );

  async function listen(): Promise<never> {
    for await (const line of linesOf(child.stdout.setEncoding("utf8"), LONGEST_MESSAGE)) {
      if (line.length > LONGEST_MESSAGE) throw new Error(TOO_LONG);
      // Many servers print a banner where only messages belong.
      if (/^\s*[{[]\s*["{]/.test(line)) void peer.receive(line);
    }
    const waited = await within(systemClock, SHUTDOWN_MS, undefined, ended);
    throw new Error(typeof waited === "string" ? "it closed its output" : waited.value);
  }
  listen().catch(link.end);
  return {
    send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    async close() {
      child.stdin.end();
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        if ((await within(systemClock, SHUTDOWN_MS, undefined, ended)) === "timeout") {
          end(child, signal);
        }
      }
      await within(systemClock, SHUTDOWN_MS, undefined, ended);
    },
  };
}
