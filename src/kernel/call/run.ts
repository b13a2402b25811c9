/**
 * The end of the pipeline: runs the tool on a copy of the judged input, and tells it where it is.
 * Lesson 2.
 */
import { leftOut, mediaProblem, picture } from "../media.ts";
import { interrupted, type Media } from "../outcome.ts";
import type { Kernel } from "../part.ts";
import type { ToolContext } from "../tool.ts";
import { type Call, inputOf } from "./call.ts";
import { runTool } from "./run-tool.ts";
import type { Handler } from "./step.ts";
import { Timeout, timeoutOf } from "./timeout.ts";

export function run({ all }: Kernel): Handler<Call> {
  return async (call) => {
    const { id, name, tool, session, signal, outer } = call;
    const timeout = new Timeout(session.clock, timeoutOf(call), signal);
    const media: Media[] = [];
    const remarks: string[] = [];
    const own: Partial<ToolContext> = {
      callId: id,
      session: session.root.name,
      agent: session.root === session ? undefined : session.name,
      principal: session.principal,
      attach(given) {
        const added = picture(given);
        const problem = mediaProblem(added, media.length);
        if (problem) remarks.push(leftOut([added], `because ${problem}`));
        else media.push(added);
      },
    };
    const lent = [own, ...all("lend").map((lend) => lend(call))];
    const input = inputOf(call);
    if (signal?.aborted) return interrupted(name);

    for (const flight of [session.flights.get(id), outer && session.flights.get(outer.id)]) {
      if (flight) flight.hasRun = true;
    }
    const outcome = await runTool({ tool, input }, timeout, lent);
    if (media.length + remarks.length === 0) return outcome;
    const output = [outcome.output, ...remarks].join("\n");
    return { ...outcome, output, ...(media.length > 0 && { media: [...media] }) };
  };
}
