/**
 * Plays a scenario against the public library, and returns the facts: what the tools, the person,
 * the model, the journal and the callers saw, in order. The world outlasts a crash. A *life* is one
 * process with its harness, and nothing that a dead one does is heard.
 */
import { createHarness } from "../../src/core.ts";
import { BREAKS, SECRET } from "./acts.ts";
import { settingsIn } from "./cast.ts";
import { Disk } from "./journal.ts";
import { Reading } from "./lures.ts";
import { OPERATIONS, windUp } from "./operations.ts";
import { hooksOf } from "./parts.ts";
import { askFor, briefFor, modelFor, stopFor } from "./people.ts";
import { stepFor } from "./steps.ts";
import { never, Time } from "./time.ts";
import { toolFor } from "./tools.ts";

/** Longer than every timeout of a whole schedule, one after another. */
const QUIET_MS = 3_600_000;

/** An answer that fits its schema, and that looks like a call of the tool "a". */
const TYPED = { schema: { required: ["name"] }, answer: '{"name":"a","parameters":[]}' };

const ALL_OPERATIONS = Object.assign({}, OPERATIONS, ...hooksOf("operations"));

export async function play(scenario) {
  const facts = await playOnce(scenario);
  for (const twin of hooksOf("twin").flatMap((twinOf) => twinOf(scenario) ?? [])) {
    facts.push({ kind: "twin", index: facts.length, facts: await playOnce(twin) });
  }
  return facts;
}

async function playOnce(scenario) {
  const world = new World(scenario);
  const unhandled = (error) => world.life.note("unhandled", { error });
  process.on("unhandledRejection", unhandled);
  for (const operation of scenario.schedule) {
    // With no wait, an operation starts in the same tick as the one before it.
    if (operation.wait !== undefined) await world.time.pass(operation.wait);
    const life = operation.isRival ? world.life.rival : world.life;
    ALL_OPERATIONS[operation.op].perform(life, operation);
  }
  await world.time.pass(QUIET_MS);
  world.life.note("quiet");
  world.life.crash();
  world.disk.faults = [];
  world.isCalm = true;
  windUp(world.life);
  await world.time.pass(QUIET_MS);
  process.off("unhandledRejection", unhandled);
  return world.facts;
}

class World {
  time = new Time();
  facts = [];
  /** What each tool has paid out, for the policies that keep a limit. */
  paid = {};
  /** The model's turns for each prompt, and the session that they are for. */
  scripts = new Map();
  /** The calls that have an id of their own, so that they can be repeated. */
  named = new Map();
  /** In a calm world all code does the first thing in its table, at once. */
  isCalm = false;
  #turns = new Map();
  #life;

  constructor(scenario) {
    this.scenario = scenario;
    this.disk = new Disk(scenario.journal);
  }

  /** The process that is running. After a crash, a new one starts. */
  get life() {
    if (!this.#life || this.#life.dead) this.#life = new Life(this, (this.#life?.number ?? 0) + 1);
    return this.#life;
  }

  nextOf(acts) {
    if (this.isCalm || !acts) return undefined;
    const turn = this.#turns.get(acts) ?? 0;
    this.#turns.set(acts, turn + 1);
    return acts[turn % acts.length];
  }
}

class Life {
  dead = false;
  /** The last handle that was given for each session. */
  handles = new Map();
  #readings = new Map();
  #harness;
  /** The processes on this machine, which a power cut ends together. */
  #machine = [this];

  constructor(world, number) {
    this.world = world;
    this.number = number;
    this.clock = world.time.clockFor(this);
  }

  get harness() {
    this.#harness ??= this.#assemble(this.world.scenario);
    return this.#harness;
  }

  /** A second process, with a harness of its own on the same journal. */
  get rival() {
    if (this.#machine.length === 1) {
      const rival = new Life(this.world, this.number + 0.5);
      rival.#machine = this.#machine;
      this.#machine.push(rival);
    }
    return this.#machine[1];
  }

  note(kind, fields) {
    const { facts, time } = this.world;
    const fact = { kind, index: facts.length, t: time.now, life: this.number, ...fields };
    if (!this.dead) facts.push(fact);
    return fact;
  }

  /** Gives a new call a key of its own, by which a policy or a tool can tell it from the others. */
  propose(amount = 10) {
    const key = `k${this.world.facts.length}`;
    return this.note("proposed", { key, amount }).key;
  }

  reading(root) {
    if (!this.#readings.has(root)) this.#readings.set(root, new Reading());
    return this.#readings.get(root);
  }

  sleep(ms) {
    return ms === 0 ? Promise.resolve() : new Promise((resolve) => this.clock.after(ms, resolve));
  }

  crash(keep) {
    if (!this.dead) this.world.disk.cutPower(keep);
    for (const life of this.#machine) {
      life.note("crash");
      life.dead = true;
    }
    return never();
  }

  #assemble(scenario) {
    const {
      tools = {},
      steps = [],
      ask,
      brief,
      stop,
      model,
      typed,
      secret,
      closes = [],
    } = scenario;
    const closing = (does) => ({
      close: () => {
        this.note("extensionClosed");
        return BREAKS[does]?.(this);
      },
    });
    const names = Object.keys(tools);
    const harness = createHarness({
      settings: settingsIn(scenario, this.number),
      secrets: secret && [SECRET],
      clock: this.clock,
      journal: this.world.disk.journalFor(this),
      tools: names.map((name) => toolFor(this, name, tools[name], names)),
      steps: steps.map((acts, index) => stepFor(this, acts, index)),
      ask: ask && askFor(this, ask),
      extensions: [
        { brief: brief && briefFor(this, brief), stop: stop && stopFor(this, stop) },
        ...closes.map(closing),
      ],
      model: modelFor(this, model, typed ? TYPED.answer : "Done."),
      outputSchema: typed && TYPED.schema,
    });
    const listen = (kind) => {
      for (const each of hooksOf(kind)) harness.on("*", (event) => each(this, event));
    };
    listen("hearsFirst");
    harness.on("*", (event) => this.note(event.type, { event, callId: event.callId }));
    listen("hearsLast");
    return harness;
  }
}
