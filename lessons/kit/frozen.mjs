// The finance team's script. It knows nothing of Bridle: JSON comes in, and exit code 2 means no.
import { json } from "node:stream/consumers";

const { tool_input: input } = await json(process.stdin);
if (input.order === 4812) {
  console.error("Order 4812 is frozen while the bank looks into a chargeback.");
  process.exitCode = 2;
}
