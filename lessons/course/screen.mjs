/**
 * A program's output is not what a person sees: a spinner is drawn and then erased. This applies
 * the control codes as a terminal does. It throws at one that it does not know, and never guesses.
 */

/** The code by which shells tell a terminal that a prompt has ended. It shows nothing. */
export const PROMPT_END = "\x1b]133;B\x07";

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds the control codes
const PIECE = /\x1b\[([\d;?]*)([A-Za-z])|./gsu;

/** Line wrapping and the marking of pastes. Turning them on or off shows nothing. */
const MODES = ["?7", "?2004"];

/** The text that `output` leaves on the screen, without colour. */
export function screenAfter(output) {
  const rows = [[]];
  let column = 0;
  for (const [piece, number, letter] of output.replaceAll(PROMPT_END, "").matchAll(PIECE)) {
    const row = rows.at(-1);
    if (piece === "\n") {
      rows.push([]);
      column = 0;
    } else if (piece === "\r") {
      column = 0;
    } else if (letter === "A" && number === "" && row.length === 0) {
      // The spinner erases each of its rows before it moves up.
      rows.pop();
    } else if (letter === "G") {
      column = Number(number || 1) - 1;
    } else if ((letter === "K" || letter === "J") && Number(number) === 0) {
      row.splice(column);
    } else if (piece >= " " || piece === "\t") {
      row[column++] = piece;
    } else if (letter !== "m" && !MODES.includes(number)) {
      throw new Error(
        `screen.mjs does not know the control code ${JSON.stringify(piece)}. Add it.`,
      );
    }
  }
  const textOf = (row) => Array.from(row, (cell) => cell ?? " ").join("");
  return rows.map((row) => textOf(row).trimEnd()).join("\n");
}
