/** How lines reach an MCP server. Another transport is another entry in the table. */
import { once } from "node:events";
import { systemClock, within } from "../../kernel/clock.ts";
import { linesOf } from "../../platform/lines.ts";
import { end, start } from "../../platform/processes.ts";
import { expandVariables } from "../host.ts";
import { LONGEST_MESSAGE } from "./rpc.ts";
import type { ServerSettings } from "./settings.ts";

export interface Transport {
  send(line: string): void;
  /** Throws, saying why, when the server is gone. */
  readonly lines: AsyncIterable<string>;
  close(): Promise<void>;
}

export const TRANSPORTS = new Map<string, (settings: ServerSettings, cwd: string) => Transport>([
  ["stdio", stdio],
]);

/** A server gets these and what its entry gives it, and so none of our secrets by accident. */
const INHERITED = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LANG", "TMPDIR"];
/** For each of the steps of a shutdown: end of input, SIGTERM, SIGKILL. */
const SHUTDOWN_MS = 500;
/** The last of a server's log usually says why it died. */
const LOG_KEPT = 300;

function stdio(settings: ServerSettings, cwd: string): Transport {
  const { command, args = [], env = {}, passThrough } = settings;
  if (!command) throw new Error('it has no "command"');
  const variables = [
    ...(passThrough ? Object.keys(process.env) : INHERITED).map((name) => [
      name,
      process.env[name],
    ]),
    ...Object.entries(env).map(([name, value]) => [name, expandVariables(String(value))]),
  ];
  const [program = "", ...words] = [command, ...args]
    .map(String)
    .map((word) => (passThrough ? word : expandVariables(word)));
  const child = start(program, words, { cwd, env: Object.fromEntries(variables) });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log = (log + text).slice(-LOG_KEPT);
  });
  const ended = once(child, "close").then(
    ([code, signal]) =>
      `it exited with ${code ?? signal}${log.trim() && `, saying: ${log.trim()}`}`,
    (error: Error) => `it could not be started (${error.message})`,
  );

  async function* lines(): AsyncGenerator<string> {
    yield* linesOf(child.stdout.setEncoding("utf8"), LONGEST_MESSAGE);
    const waited = await within(systemClock, SHUTDOWN_MS, undefined, ended);
    throw new Error(typeof waited === "string" ? "it closed its output" : waited.value);
  }
  return {
    send: (line) => child.stdin.write(`${line}\n`),
    lines: lines(),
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
