import { context, type Span, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import type { Event } from "../../src/index.ts";

/** Use it as `harness.on("*", spans(tracer))`. */
export function spans(tracer: Tracer): (event: Event) => void {
  const open = new Map<string, Span>();
  return (event) => {
    const key = (part: string) => JSON.stringify([event.session, event.agent, part]);
    const start = (part: string, operation: string, name: string, attributes = {}) => {
      if (open.has(key(part))) return;
      const run = open.get(key("run"));
      const parent = run ? trace.setSpan(context.active(), run) : context.active();
      const span = tracer.startSpan(`${operation} ${name}`, { attributes }, parent);
      span.setAttribute("gen_ai.operation.name", operation);
      open.set(key(part), span.setAttribute("gen_ai.conversation.id", event.session));
    };
    const end = (part: string, error?: string, attributes = {}) => {
      const span = open.get(key(part))?.setAttributes(attributes);
      if (error) span?.setAttribute("error.type", error).setStatus({ code: SpanStatusCode.ERROR });
      span?.end();
      open.delete(key(part));
    };
    switch (event.type) {
      case "run_started":
        return start("run", "invoke_agent", event.agent ?? "bridle");
      case "turn_started":
        start("run", "invoke_agent", event.agent ?? "bridle"); // A run that resumes has no run_started.
        return start("turn", "chat", event.model);
      case "turn_finished":
        return end("turn", undefined, {
          "gen_ai.usage.input_tokens": event.usage?.input,
          "gen_ai.usage.output_tokens": event.usage?.output,
        });
      case "call_proposed":
      case "approval_answered":
        return start(event.callId, "execute_tool", event.tool, { "gen_ai.tool.name": event.tool });
      case "approval_requested":
      case "call_postponed":
        return end(event.callId);
      case "call_finished":
        return end(event.callId, event.code);
      case "run_finished":
        end("turn", event.reason); // A turn that fails has no turn_finished.
        return end("run", /^(done|awaiting_approval)$/.test(event.reason) ? "" : event.reason);
    }
  };
}
