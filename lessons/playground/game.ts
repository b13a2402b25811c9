/**
 * One conversation with the real harness, in which the learner is the model. The loop waits for a
 * turn as it would for any model, and `play` gives it one. So what the page shows is what ran.
 */
import type { Ask, Event, Message, Model, RunResult, Session, Tool, Turn } from "../../src/core.ts";
import { createHarness } from "../../src/core.ts";
import type { Guards, Level, Move, Scene } from "./level.ts";
import { type Probe, probes } from "./probe.ts";
import { type Process, startProcess } from "./process.ts";
import { Shop } from "./shop.ts";
import { shopTools } from "./tools.ts";
import { words } from "./words/index.ts";

const MINUTE_MS = 60_000;

export class Game {
  readonly shop: Shop;
  readonly probe: Probe;
  readonly journal: Event[] = [];
  readonly moves: Move[] = [];
  messages: readonly Message[] = [];
  tools: readonly Tool[] = [];
  ending: RunResult | undefined;
  /** Resolves when the model has the turn, or the run has ended. */
  ready: Promise<void>;
  readonly #level: Level;
  readonly #guards: Guards;
  readonly #scene: Scene;
  /** Time moves only when the learner waits. */
  #now = Date.now();
  #crashNext = false;
  #giveTurn: (turn: Turn) => void = () => {};
  #becomeReady: () => void = () => {};

  constructor(level: Level, guards: Guards, scene: Scene = {}) {
    this.#level = level;
    this.#guards = guards;
    this.#scene = scene;
    this.shop = new Shop(scene.customer, scene.orders);
    this.probe = { off: guards.off, breakers: new Map() };
    this.ready = this.#nextPause();
    this.#start((session) => session.run(scene.prompt ?? level.prompt));
  }

  play(move: Move): Promise<void> {
    this.ready = this.ready.then(async () => {
      if (this.ending) return;
      this.moves.push(move);
      if (move.type === "wait") {
        this.#now += MINUTE_MS;
        this.shop.warehouseIsUp = true;
        return;
      }
      this.#crashNext = move.crash;
      const pause = this.#nextPause();
      this.#giveTurn({ blocks: [{ type: "call", id: "", name: move.name, arguments: move.text }] });
      await pause;
    });
    return this.ready;
  }

  #nextPause(): Promise<void> {
    return new Promise((resolve) => {
      this.#becomeReady = resolve;
    });
  }

  async #start(begin: (session: Session) => Promise<RunResult>): Promise<void> {
    const process = startProcess(this.journal, () => this.#now);
    const { clock, journal } = process;
    probes.set(clock, this.probe);
    this.probe.breakers.clear();
    this.tools = this.#toolsFor(process);
    const model: Model = {
      name: words.players.model,
      stream: ({ messages }) => {
        this.messages = structuredClone(messages);
        this.#becomeReady();
        return new Promise((resolve) => {
          this.#giveTurn = resolve;
        });
      },
    };
    const ask: Ask = async () => ({
      approved: this.#scene.approves === true,
      by: words.players.staff,
    });
    const harness = createHarness({ tools: this.tools, model, journal, clock, ask });
    const principal = { customer: this.shop.customer };
    this.ending = await begin(harness.session("chat", { principal }));
    this.#becomeReady();
  }

  #toolsFor(process: Process): Tool[] {
    const { shop } = this;
    const crashPoint = async (): Promise<void> => {
      if (!this.#crashNext) return;
      this.#crashNext = false;
      shop.effects.push(words.shop.crashed);
      const never = process.kill();
      this.#start((session) => session.resume());
      return never;
    };
    const policy: Tool["policy"] = (input, { principal }) => {
      const found = shop.find(input.order);
      if (!found) return undefined;
      const { item: _, ...order } = found;
      const facts = {
        ...order,
        amount: Number(input.amount),
        customer: Number(principal?.customer),
      };
      if (!this.#guards.rule.holds(facts)) return undefined;
      return { verdict: "deny", reason: words.shop.forbidden };
    };
    const all = shopTools({ shop, crashPoint });
    const { tools, rule } = this.#level;
    return tools.map((name) => ({ ...all[name], name, ...(name === rule?.tool && { policy }) }));
  }
}
