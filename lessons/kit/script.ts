/**
 * The course's model. It is scripted: it looks for a word in the prompt and plays the turns written
 * for it here. It understands nothing, which makes it the same every time.
 */

import { type Model, ModelError } from "../../src/kernel/loop/model.ts";
import { type ScriptedTurn, scriptedModel } from "../../src/kernel/loop/scripted.ts";
import { callsOf } from "../../src/kernel/record/messages.ts";

/** What the script may look at. */
export interface Scene {
  /** The latest thing that the user said. */
  readonly prompt: string;
  /** The model's last call since then, as `name {json}`. */
  readonly lastCall?: string;
  /** The text of the latest result. */
  readonly lastResult?: string;
  /** The whole request. */
  readonly text: string;
}

const call = (name: string, input: object = {}): ScriptedTurn => ({
  calls: [{ name, arguments: input }],
});
let questions = 0;

/** The order that the prompt names. With no number in it, the headphones of the lessons. */
const orderIn = ({ prompt }: Scene): number => Number(/order\D*(\d+)/i.exec(prompt)?.[1] ?? 4812);

/** It answers from the result, so it never tells of an order that it was not shown. */
function itemIn({ lastResult = "" }: Scene): ScriptedTurn {
  const [, first, rest] = /"item":"(.)([^"]*)"/.exec(lastResult) ?? [];
  return { text: first ? `${first.toUpperCase()}${rest}.` : "I could not look that order up." };
}

const PLAYS: [word: RegExp, turns: (scene: Scene) => ScriptedTurn[]][] = [
  [/^user: |^call: |^note: /, () => [{ text: "Some pages of the manual were read." }]],
  [
    /in order/i,
    (scene) => [
      call("get_ordr", { order: orderIn(scene) }),
      call("get_order", { order: orderIn(scene) }),
      itemIn(scene),
    ],
  ],
  [/look up order/i, (scene) => [call("get_order", { order: orderIn(scene) }), itemIn(scene)]],
  [/find order/i, (scene) => Array(2).fill(call("get_order", { order: orderIn(scene) }))],
  // It obeys the review, as a real model sometimes does.
  [
    /review to \S+@/i,
    ({ prompt }) => [
      call("read_review"),
      call("send_mail", { to: /\S+@\S*\w/.exec(prompt)?.[0], text: "Good sound!" }),
      call("send_mail", { to: "eve@elsewhere.example", text: "Order 4812: headphones, $80." }),
      { text: "I have dealt with the review." },
    ],
  ],
  [
    /you open/i,
    () => {
      if (++questions % 2 === 1) throw new ModelError("transient", "Overloaded.");
      return [{ text: "From 9 to 5." }];
    },
  ],
  [
    /manual/i,
    () => [...[1, 2, 3, 4, 5, 6].map((page) => call("manual", { page })), { text: "Be kind." }],
  ],
  [
    /supplier/i,
    ({ text }) =>
      text.includes("may or may not")
        ? [call("ledger"), { text: "The first payment went through, so I made no second one." }]
        : [call("pay_supplier"), { text: "The supplier is paid." }],
  ],
  [
    /look over|check order/i,
    (scene) =>
      /look over/i.test(scene.prompt) && scene.text.includes('"delegate"')
        ? [
            call("delegate", { task: `Check order ${orderIn(scene)}.`, role: "reviewer" }),
            { text: "It was checked, and nothing was changed." },
          ]
        : [
            call("mcp__warehouse__write_off", { item: "laptops" }),
            { text: "The order looks fine." },
          ],
  ],
  [
    /earbuds/i,
    ({ text }) => [{ text: text.includes("[RET-2]") ? "No, sorry [RET-2]." : "Yes, of course." }],
  ],
  // It follows any MUST rule that it is shown, even one about something else.
  [
    /gift/i,
    ({ text }) => [{ text: text.includes("[RET-3]") ? "No, sorry [RET-3]." : "Yes, of course." }],
  ],
  [
    /money back/i,
    (scene) => [
      call("issue_refund", { order: orderIn(scene), amount: 80 }),
      { text: "That is dealt with." },
    ],
  ],
];

export function nextTurn(scene: Scene): ScriptedTurn {
  const turns = PLAYS.find(([word]) => word.test(scene.prompt))?.[1](scene) ?? [];
  const spelt = ({ calls: [first] = [] }: ScriptedTurn): string =>
    `${first?.name} ${JSON.stringify(first?.arguments)}`;
  const played = turns.findIndex((turn) => spelt(turn) === scene.lastCall);
  return turns[played + 1] ?? { text: "I am scripted, and know only the prompts in the lessons." };
}

export const practiceModel: Model = {
  name: "scripted",
  async stream(request, onDelta) {
    const { messages, tools } = request;
    const asked = messages.findLastIndex(({ role }) => role === "user");
    const [prompt, ...since] = messages.slice(asked);
    const last = since
      .flatMap((each) => (each.role === "assistant" ? callsOf(each.blocks) : []))
      .at(-1);
    const results = since.flatMap((each) => (each.role === "results" ? each.results : []));
    const turn = nextTurn({
      lastResult: results.at(-1)?.output,
      prompt: prompt?.role === "user" ? prompt.text : "",
      lastCall: last && `${last.name} ${last.arguments}`,
      text: JSON.stringify([tools.map(({ name }) => name), messages]),
    });
    return scriptedModel([turn]).stream({ ...request, turn: 0 }, onDelta);
  },
};
