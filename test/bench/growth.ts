// For each parser: every piece of a sound input is repeated, to 2 kB and to 20 kB, and the worst growth counts.
import { PARSERS } from "../fuzz/parsers.ts";
import { figure, interleaved, ms, row, timed } from "./measure.mjs";

/** Below this, a time is mostly noise. */
const FLOOR_MS = 0.2;
let worst = { growth: 0, where: "", small: 0, large: 0 };

for (const [name, [sound, parse]] of Object.entries(PARSERS)) {
  for (const [at, length] of [...sound]
    .flatMap((_, at) => [
      [at, 1],
      [at, 3],
    ])
    .concat([[0, sound.length]])) {
    const piece = sound.slice(at, at + length);
    const time = (size) => {
      const text = sound.slice(0, at) + piece.repeat(size / piece.length) + sound.slice(at);
      return () => timed(() => parse(text));
    };
    const growthIn = async (rounds) => {
      const { small, large } = await interleaved(
        rounds,
        { small: time(2000), large: time(20_000) },
        0,
      );
      const floored = Math.max(small, FLOOR_MS);
      return { growth: large / floored, where: name, small: floored, large };
    };
    // A first look, and a careful one only at what might be the worst.
    if ((await growthIn(1)).growth <= Math.min(worst.growth, 20)) continue;
    const found = await growthIn(9);
    const { growth } = found;
    if (growth > 20)
      console.error(`${name}: ${JSON.stringify(piece)} at ${at} grows ${figure(growth)} times`);
    if (growth > worst.growth) worst = found;
  }
}
row(
  `The parser that grows fastest (${worst.where}), on 20 kB`,
  ms(worst.large),
  "on 2 kB",
  ms(worst.small),
  worst.growth,
  ["<=", 20],
);
