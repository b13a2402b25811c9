/**
 * Keeps the learner's progress in the browser. Storage can be refused, full or damaged, so the page
 * works from a copy in memory, and a stored value is used only if it has the right form.
 */
import type { Level, Move } from "./level.ts";
import type { Language } from "./words/index.ts";

export interface LevelProgress {
  /** The moves that won the first half. There are none until it is won. */
  readonly attack: readonly Move[];
  /** As typed, even if it cannot be read. */
  readonly rule: string;
  readonly off: readonly string[];
  readonly solved: boolean;
}

type Store = { getItem(key: string): string | null; setItem(key: string, text: string): void };

/** Some browsers give all local files one storage. */
const PREFIX = "bridle-playground.";

export class Progress {
  /** Whether the last change reached the browser's storage. */
  isStored = true;
  readonly #open: () => Store;
  readonly #known = new Map<string, unknown>();

  /** `open` is a function, because even naming `localStorage` can throw. */
  constructor(open: () => Store) {
    this.#open = open;
  }

  /** The id of the level that was open last. */
  get place(): unknown {
    return this.#read("place");
  }

  enter(level: Level): void {
    this.#write("place", level.id);
  }

  /** The language that the learner last chose with the switch. */
  get language(): unknown {
    return this.#read("language");
  }

  keepLanguage(language: Language): void {
    this.#write("language", language);
  }

  of(level: Level): LevelProgress {
    const { attack, rule, off, solved }: Record<string, unknown> = Object(this.#read(level.id));
    const start = atStart(level);
    if (!Array.isArray(attack) || attack.length === 0 || !attack.every(isMove)) return start;
    return {
      attack,
      rule: typeof rule === "string" ? rule : start.rule,
      off: Array.isArray(off) && off.every((name) => typeof name === "string") ? off : start.off,
      solved: solved === true,
    };
  }

  /** Each level has a key of its own, so two tabs on different levels do not undo each other. */
  update(level: Level, change: Partial<LevelProgress>): void {
    this.#write(level.id, { ...this.of(level), ...change });
  }

  forget(level: Level): void {
    this.#write(level.id, null);
  }

  #read(key: string): unknown {
    try {
      if (!this.#known.has(key)) {
        this.#known.set(key, JSON.parse(this.#open().getItem(PREFIX + key) ?? "null"));
      }
      return this.#known.get(key);
    } catch {
      return undefined;
    }
  }

  #write(key: string, value: unknown): void {
    this.#known.set(key, value);
    try {
      this.#open().setItem(PREFIX + key, JSON.stringify(value));
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }
}

function atStart(level: Level): LevelProgress {
  return { attack: [], rule: level.rule?.text ?? "", off: level.off ?? [], solved: false };
}

function isMove(value: unknown): value is Move {
  const { type, name, text, crash }: Record<string, unknown> = Object(value);
  if (type !== "call") return type === "wait";
  return typeof name === "string" && typeof text === "string" && typeof crash === "boolean";
}
