/** A seeded source of chance (a 32-bit xorshift), so that a failure can be run again. */
export function seeded(seed = 1) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (n) => Math.floor(next() * n);
  return {
    next,
    below,
    pick: (list) => list[below(list.length)],
    some: (list) => list.filter(() => next() < 0.4),
    times: (most, make) => Array.from({ length: below(most + 1) }, make),
  };
}
