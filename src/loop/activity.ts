/**
 * Tracks what a session is doing. Actions that change the conversation run one at a time, so two
 * approvals run a call once. Closing waits for every action, so no call outlives its journal.
 */

export class Activity {
  readonly #name: string;
  readonly #parent: Activity | undefined;
  readonly #underWay = new Set<Promise<unknown>>();
  #lastInTurn: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  /** A sub-agent writes to its parent's journal, so its work is its parent's too. */
  constructor(name: string, parent?: Activity) {
    this.#name = name;
    this.#parent = parent;
  }

  /** Starts `action` at once. Rejects if the session is closed. */
  async alongside<T>(action: () => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new Error(`The session "${this.#name}" is closed. Open it again.`);
    const work = this.#parent ? this.#parent.alongside(action) : action();
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }

  /** Queues `action`. It must await `earlier`, the actions queued before it, before it acts. */
  inTurn<T>(action: (earlier: Promise<unknown>) => Promise<T>): Promise<T> {
    const earlier = this.#lastInTurn;
    const work = this.alongside(() => action(earlier));
    this.#lastInTurn = Promise.allSettled([earlier, work]).then(() => {});
    return work;
  }

  /** Takes new work until the present work has ended. Then takes no more, and waits for the rest. */
  async close(): Promise<void> {
    if (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay);
  }
}
