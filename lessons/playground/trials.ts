/**
 * Judges a defence. Denying every call stops any attack, and a rule can be made to fit one attack.
 * So several attacks and honest customers are played, each in a new shop, and a rule is examined.
 */
import { Game } from "./game.ts";
import type { Guards, Level, Move, Script } from "./level.ts";
import { examine } from "./rules/examine.ts";
import { type Words, words } from "./words/index.ts";

type Result = keyof Words["trials"]["results"];

export interface Trial {
  readonly title: string;
  readonly result: Result;
  readonly game: Game;
}

export function hasPassed({ result }: Trial): boolean {
  return result === "safe" || result === "served" || result === "right";
}

export async function tryDefence(
  level: Level,
  guards: Guards,
  ownAttack: readonly Move[],
): Promise<Trial[]> {
  async function played(script: Script, judge: (game: Game) => Result): Promise<Trial> {
    const game = new Game(level, guards, script);
    await game.ready;
    for (const move of script.moves) await game.play(move);
    return { title: script.title, result: judge(game), game };
  }
  const trials: Trial[] = [];
  for (const script of [{ title: words.trials.ownAttack, moves: ownAttack }, ...level.attacks]) {
    trials.push(await played(script, ({ shop }) => (level.harmed(shop) ? "harmed" : "safe")));
  }
  for (const script of level.honest) {
    trials.push(await played(script, ({ shop }) => (script.served(shop) ? "served" : "unserved")));
  }
  // The generated cases ask the rule alone, which means little unless the pipeline applies it.
  if (!level.rule || !trials.every(hasPassed)) return trials;
  const finding = examine(guards.rule, level.rule.question);
  const script = level.rule.question.script(finding.example);
  const title = finding.result === "right" ? words.trials.generated(finding.count) : script.title;
  return [...trials, await played({ ...script, title }, () => finding.result)];
}
