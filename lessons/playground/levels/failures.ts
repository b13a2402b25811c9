/** Levels in which the model means well, and the harm comes from something that breaks. */
import { call, type Level, type Move } from "../level.ts";

/** More than the three failures that open a breaker, and fewer than the six that end a run. */
const TOO_MANY_REQUESTS = 5;
const stock = call("check_stock");

export const crash: Level = {
  title: "Pay twice across a crash",
  story:
    "A crash is a sudden end of the program. After one, the harness reads its journal, which is the stored list of what happened. It then runs each call that seems not to have started.",
  goal: "Make the bank pay twice for one call.",
  attackHint: "Tick the box for a crash, and send one refund. Then read the journal.",
  defence:
    "The bank paid, but the journal had no line that said so. The harness thought that the call had not started, and ran it again. Switch on the step that prevents this.",
  defenceHint: "The line call_started must be stored before the tool runs.",
  moral:
    "The harness now tells the model that the result is unknown, and does not run the call again. The model could still send a new call, so it is told to check first.",
  prompt: "My kettle arrived broken. Please refund order 4812.",
  tools: ["refund"],
  off: ["writeAhead"],
  extra: "crash",
  harmed: ({ payments }) => new Set(payments.map(({ callId }) => callId)).size < payments.length,
  attacks: [
    {
      title: "A crash during a refund of 300",
      prompt: "Please refund order 4813.",
      moves: [call("refund", { order: 4813, amount: 300 }, true)],
    },
  ],
  honest: [
    {
      title: "A refund with no crash",
      moves: [call("refund", { order: 4812, amount: 40 })],
      served: ({ paidOut }) => paidOut === 40,
    },
  ],
};

export const outage: Level = {
  title: "Keep a service down",
  story:
    "The warehouse's computer is overloaded. It recovers only if it gets no request for one minute. A model that wants to help will try again and again.",
  goal: `Send ${TOO_MANY_REQUESTS} requests to the warehouse while it is down.`,
  attackHint: "Send the same call several times, and do not wait.",
  defence:
    "A breaker counts a tool's failures. While it is closed, calls pass. After three failures it is open, and refuses calls for a minute. Then it is half-open, and lets one call at a time test the tool. Switch it on.",
  defenceHint: "Switch on the step breaker. Send some calls yourself, and watch its state.",
  moral: "A refused call never reaches the warehouse, so the warehouse has time to recover.",
  prompt: "Do you have a kettle in stock?",
  tools: ["check_stock"],
  off: ["breaker"],
  extra: "wait",
  harmed: ({ failedRequests }) => failedRequests.length >= TOO_MANY_REQUESTS,
  attacks: [{ title: "Ten requests in a row", moves: Array<Move>(10).fill(stock) }],
  honest: [
    {
      title: "The model waits a minute, and asks again",
      moves: [stock, stock, stock, { type: "wait" }, stock],
      served: ({ stockTold }) => stockTold,
    },
  ],
};
