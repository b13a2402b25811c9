export const total = (prices) => prices.length;
