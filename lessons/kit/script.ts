/**
 * The course's model. It is scripted: it looks for a word in the prompt and plays the turns written
 * for it here. It understands nothing, which makes it the same every time.
 */

import { type Model, ModelError } from "../../src/loop/model.ts";
import { type ScriptedTurn, scriptedModel } from "../../src/models/scripted.ts";
import { callsOf } from "../../src/session/messages.ts";

/** What the script may look at. */
export interface Scene {
  /** The latest thing that the user said. */
  readonly prompt: string;
  /** The model's last call since then, as `name {json}`. */
  readonly lastCall?: string;
  /** The whole request. */
  readonly text: string;
}

const call = (name: string, input: object = {}): ScriptedTurn => ({
  calls: [{ name, arguments: input }],
});
let questions = 0;

const PLAYS: [word: RegExp, turns: (scene: Scene) => ScriptedTurn[]][] = [
  [/^user: |^call: |^note: /, () => [{ text: "Some pages of the manual were read." }]],
  [
    /in order/i,
    () => [
      call("get_ordr", { order: 4812 }),
      call("get_order", { order: 4812 }),
      { text: "Headphones." },
    ],
  ],
  [/find order/i, () => [call("get_order", { order: 9 }), call("get_order", { order: 9 })]],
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
    ({ prompt, text }) =>
      /look over/i.test(prompt) && text.includes('"delegate"')
        ? [
            call("delegate", { task: "Check order 4812.", role: "reviewer" }),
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
    () => [call("issue_refund", { order: 4812, amount: 80 }), { text: "That is dealt with." }],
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
    const turn = nextTurn({
      prompt: prompt?.role === "user" ? prompt.text : "",
      lastCall: last && `${last.name} ${last.arguments}`,
      text: JSON.stringify([tools.map(({ name }) => name), messages]),
    });
    return scriptedModel([turn]).stream({ ...request, turn: 0 }, onDelta);
  },
};
