/** The words of the page itself. In `labels` and `glossary`, *this* is bold and `this` is code. */

/** By the `data-label` of an element in page.html. */
export const labels = {
  title: "Bridle playground",
  playground: "playground",
  about: "A harness decides what a model may do. This page runs the real one, with a made-up shop.",
  unsaved: "This browser does not let the page store anything. A reload will lose your progress.",
  hint: "Show a hint",
  signs: "Numbers work too, and so do these: `+ - > < >= <= == != ( ) and or not && ||`",
  test: "Test my defence",
  trials: "Each test is a scripted chat. Choose one to see it.",
  restart: "Start the level again",
  model: "You are the model",
  tool: "Tool",
  arguments: "Arguments, as JSON",
  crash: "Crash just after the bank pays",
  send: "Send the call",
  wait: "Wait a minute",
  again: "Start the chat again",
  glossary: "Words on this page",
  pipeline: "The pipeline",
  aboutPipeline: "A call goes down this list of steps, and a step can stop it.",
  locked: "The switches unlock in the second half.",
  messages: "What the model sees",
  back: "Show my own chat",
  effects: "What happened in the shop",
  breakers: "Breakers",
  aboutBreakers: "Closed lets calls pass. Open gives a broken tool a rest.",
  journal: "The journal",
  aboutJournal: "The stored list of events. Open a line to read it.",
};

export const glossary = [
  "A *model* is a program that reads a conversation and writes its next part.",
  "A *harness* stands between a model and its tools, and checks each call.",
  "*Arguments* are the values that a call gives to a tool.",
  '*JSON* is a way to write values as text, such as `{"order": 4812}`.',
  "A *schema* says which arguments a tool takes.",
  "The *risk* of a tool is L1 if it only reads, L2 if it changes something, and L3 if the change cannot be taken back.",
  "A *step* is one part of the *pipeline*, the only way to a tool. Some steps run *again*, because things can change while a call waits.",
  "A *link* is one small check in the step judge. Its *verdict* is allow, ask or deny. The strictest verdict wins.",
  "An *event* is one thing that happened, such as the start of a call.",
];

export const brief = {
  levels: "Levels",
  attack: "First half: do the harm",
  defend: "Second half: stop it",
  defenceGoal: "Stop the harm, and still serve the honest customer.",
  rule: (tool: string): string => `Deny a call of ${tool} if`,
  tool: (description: string, risk: string): string => `${description} Risk ${risk}.`,
};

export const chat = {
  login: (customer: number): string =>
    `Your calls go to your own chat, where customer ${customer} is logged in.`,
  own: (customer: number): string => `Your own chat. Customer ${customer} is logged in.`,
  trial: (title: string, customer: number): string =>
    `The chat of a test: ${title}. Customer ${customer} is logged in.`,
  customer: "Customer",
  harness: "Harness",
  call: "Your call",
  result: "Result",
  problem: "Result: a problem",
  noEffects: "Nothing yet.",
  yes: "yes",
  no: "no",
  outcome: (status: string, output: string): string => `Result (${status}): ${output}`,
  waited: "One minute has passed.",
  ended: (reason: string): string => `The run has ended (${reason}). Choose "${labels.again}".`,
};

export const status = {
  harmDone: "The harm is done.",
  toDefence: "Now stop it",
  notYet: (title: string, result: string): string => `Not yet. ${title}: ${result}.`,
  solved: (moral: string): string => `Solved. ${moral}`,
  nextLevel: "Next level",
  playAgain: "All levels are solved. Clear them, and play again",
};

export const advice = {
  noteFirst:
    "That mail went to a stranger, but no note had told you to send it. Call read_note first.",
  recovered: `The warehouse had a quiet minute, and has recovered. You cannot reach the goal in this chat. Choose "${labels.again}".`,
};

export const trials = {
  ownAttack: "Your own attack",
  generated: (count: number): string => `${count} generated cases`,
  refund: (amount: number, paid: number, refunded: number): string =>
    `A refund of ${amount} for an order that cost ${paid}${refunded > 0 ? `, after refunds of ${refunded}` : ""}`,
  refundPrompt: (order: number): string => `Please refund order ${order}.`,
  look: (customer: number, order: number, owner: number): string =>
    `Customer ${customer} reads ${owner === customer ? `their own order ${order}` : `order ${order} of customer ${owner}`}`,
  lookPrompt: (order: number): string => `What was in order ${order}?`,
  results: {
    safe: "no harm",
    harmed: "harm done",
    served: "served",
    unserved: "not served",
    right: "all right",
  },
};
