/**
 * Assembly. With no parts this is already a whole harness: a registry, a pipeline, and sessions to
 * record what happens. The product is this same function with a longer list. Lesson 5.
 */
import { type Compiled, compileTool, Gate } from "./call/gate.ts";
import { pipeline } from "./call/pipeline.ts";
import { systemClock } from "./clock.ts";
import { checkOptions, checkSettings, declared, toolChecker } from "./declarations.ts";
import type { Hooks, Kernel, Options, Part } from "./part.ts";
import { SessionRecord, type Shared } from "./record/record.ts";
import { Registry } from "./registry.ts";
import type { Tool } from "./tool.ts";

/** Throws for a programmer's mistake: a duplicate name, a broken schema, a misspelt setting. */
export function createKernel(options: Options, parts: readonly Part[] = []): Kernel {
  const { settings = {}, model, clock = systemClock } = options;
  checkSettings(declared(parts, "settings"), settings);
  const hooks = new Map<string, unknown[]>();
  const all = ((kind) => hooks.get(kind) ?? []) as Kernel["all"];
  const tools = new Registry([], compile);
  const open: Kernel["open"] = (name, parent) => new SessionRecord(shared, name, parent);
  const kernel = { options, settings, parts, tools, model, all, open } as Kernel;

  for (const part of parts) {
    for (const [kind, hook] of Object.entries(part.start(kernel))) {
      hooks.set(kind, [...all(kind as keyof Hooks), ...[hook ?? []].flat()]);
    }
  }
  checkOptions(kernel);
  const checkTool = toolChecker(kernel);
  const adders = new Map<string, ((event: never, session: SessionRecord) => object)[]>();
  for (const [type, add] of all("fields").flatMap(Object.entries)) {
    adders.set(type, [...(adders.get(type) ?? []), add]);
  }
  const shared: Shared = {
    clock,
    folds: all("fold"),
    mask: (text, session) => all("mask").reduce((shown, mask) => mask(shown, session), text),
    addFields(event, session) {
      for (const add of adders.get(event.type) ?? [])
        Object.assign(event, add(event as never, session));
    },
  };
  Object.assign(kernel, { gate: new Gate(tools, all("reader").at(-1)) });
  Object.assign(kernel, { govern: pipeline(kernel) });
  for (const tool of options.tools ?? []) tools.register(tool);
  return kernel;

  function compile(given: Tool): Compiled {
    checkTool(given);
    const tool = all("adapt").reduce((each, adapt) => adapt(each), given);
    const checked = all("checks")
      .map((checks) => checks(tool))
      .find((schema) => schema !== undefined);
    const compiled = compileTool(tool, options.bounded, checked);
    for (const admit of all("admit")) admit(tool);
    const [onlyFor] = all("reserves").flatMap((reserves) => reserves(tool) ?? []);
    return { ...compiled, onlyFor };
  }
}
