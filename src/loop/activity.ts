/**
 * Keeps count of what a session is doing. Actions that move the conversation take turns, so two
 * approvals run a call once. Closing waits for everything, so no call outlives its journal.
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

  /** `action` gets a promise of the earlier turns' end. It must wait for that, or else do nothing. */
  inTurn<T>(action: (earlier: Promise<unknown>) => Promise<T>): Promise<T> {
    const earlier = this.#lastInTurn;
    const work = this.alongside(() => action(earlier));
    this.#lastInTurn = Promise.allSettled([earlier, work]).then(() => {});
    return work;
  }

  /** Waits for all that is under way, and for what arrives meanwhile. Then takes no more. */
  async close(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
    this.#isClosed = true;
  }
}
