/**
 * The permission chain. In one function full of conditions, their order would decide which rule
 * wins. Here each rule is a link that only gives its verdict, and one place weighs the verdicts:
 * a deny outranks an ask, and an ask outranks an allow. Lesson 5.
 */
import { type Answer, messageOf, type Verdict } from "./outcome.ts";

export interface Link<Call> {
  readonly name: string;
  /** Returns `undefined` if it has no opinion. */
  answer(call: Call): Noted<Answer> | undefined | Promise<Noted<Answer> | undefined>;
  /** Whether an earlier allow cancels this link's ask. */
  readonly waivable?: boolean;
}

/** What a link tells the harness beside its verdict. So nothing has to go by the link's name. */
export type Noted<A extends Answer> = A & {
  readonly notes?: {
    /** A standing yes to this ask covers these values, and no others. */
    readonly about?: readonly string[];
    /** What to change so that the link stops asking. */
    readonly wayOut?: string;
    /** The reason says nothing about this call, so a question leaves it out if it has another. */
    readonly isGeneral?: boolean;
    /** What the model is told, if the reason is for the journal only. */
    readonly told?: string;
  };
};

/** What one link said. It has no `verdict` if the link had no opinion. */
export type Heard = Partial<Answer> & { readonly step: string };

export interface Judgement {
  /** Every verdict that counts, in order. Each ask among them needs an answer of its own. */
  readonly verdicts: readonly Noted<Verdict>[];
  readonly heard: readonly Heard[];
}

/**
 * Asks each link in turn, until one denies. `earlier` are verdicts from before the chain. It has no
 * effects and never rejects, so `explain` and `replay` run the same code as a real call.
 */
export async function judge<Call>(
  links: readonly Link<Call>[],
  call: Call,
  earlier: readonly Verdict[] = [],
): Promise<Judgement> {
  const verdicts = [...earlier];
  const heard: Heard[] = [];
  for (const link of links) {
    if (verdicts.some(({ verdict }) => verdict === "deny")) break;
    let answer: Omit<Verdict, "step"> | undefined;
    try {
      const given = link.answer(call);
      answer = given instanceof Promise ? await given : given;
    } catch (error) {
      answer = { verdict: "deny", reason: `the check broke (${messageOf(error)})`, broke: true };
    }
    heard.push({ step: link.name, ...answer });
    const isWaived = link.waivable && verdicts.some(({ verdict }) => verdict === "allow");
    if (!answer || (answer.verdict === "ask" && isWaived)) continue;
    verdicts.push({ step: link.name, ...answer });
  }
  return { verdicts, heard };
}

/** From the loosest to the strictest. */
const VERDICTS: readonly unknown[] = ["allow", "ask", "deny"];

/** Of verdicts that are equally strict, the first. */
export function strictest<A extends Answer>(answers: readonly (A | undefined)[]): A | undefined {
  const rank = (answer?: A): number => VERDICTS.indexOf(answer?.verdict);
  return answers.reduce((best, each) => (rank(each) > rank(best) ? each : best), undefined);
}

export function isAnswer(value: unknown): value is Answer {
  const { verdict, reason } = (value ?? {}) as Partial<Answer>;
  return VERDICTS.includes(verdict) && typeof reason === "string";
}
