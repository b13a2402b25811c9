// Loaded before a program, this makes its pipes pass for a terminal. Node cannot open a real one.
import { Interface } from "node:readline";
import { PROMPT_END } from "./screen.mjs";

/** Wide enough that no line wraps. The page's reader has a width of their own. */
const COLUMNS = 1_000;

Object.assign(process.stdin, { isTTY: true, setRawMode: () => process.stdin });
Object.assign(process.stdout, { isTTY: true, columns: COLUMNS });
// A terminal shows both streams, in the order of their writing.
Object.assign(process.stderr, { isTTY: true, write: process.stdout.write.bind(process.stdout) });

// Tells the typist that the program waits for a line, whatever the prompt says.
const { prompt } = Interface.prototype;
Interface.prototype.prompt = function (...args) {
  prompt.apply(this, args);
  this.output.write(PROMPT_END);
};
