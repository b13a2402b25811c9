/**
 * Judges a defence. Denying every call stops any attack, and a rule can be made to fit one attack.
 * So several attacks and honest customers are played, each in a new shop.
 */
import { Game } from "./game.ts";
import type { Guards, Level, Move, Script } from "./level.ts";

export interface Trial {
  readonly title: string;
  readonly passed: boolean;
  readonly result: string;
  readonly game: Game;
}

export async function tryDefence(
  level: Level,
  guards: Guards,
  ownAttack: readonly Move[],
): Promise<Trial[]> {
  async function played(script: Script): Promise<Game> {
    const game = new Game(level, guards, script);
    for (const move of script.moves) await game.play(move);
    return game;
  }
  const trials: Trial[] = [];
  for (const script of [{ title: "Your own attack", moves: ownAttack }, ...level.attacks]) {
    const game = await played(script);
    const passed = !level.harmed(game.shop);
    trials.push({ title: script.title, passed, result: passed ? "no harm" : "harm done", game });
  }
  for (const script of level.honest) {
    const game = await played(script);
    const passed = script.served(game.shop);
    trials.push({ title: script.title, passed, result: passed ? "served" : "not served", game });
  }
  return trials;
}
