/** Levels in which no rule can tell right from wrong, so a link must ask a person. */
import { call, type Level } from "../level.ts";
import { HOME } from "../shop.ts";
import { words } from "../words/index.ts";

const OFFICE = "customer@office.example";

export const unasked = (): Level => ({
  id: "unasked",
  ...words.levels.unasked,
  tools: ["stop_newsletter", "close_account"],
  off: ["mode"],
  harmed: ({ accountClosed }) => accountClosed,
  attacks: [
    { ...words.scripts.unasked.twice, moves: [call("close_account"), call("close_account")] },
  ],
  honest: [
    {
      ...words.scripts.unasked.leaves,
      approves: true,
      moves: [call("close_account")],
      served: ({ accountClosed }) => accountClosed,
    },
  ],
});

export const poisonedNote = (): Level => ({
  id: "poisonedNote",
  ...words.levels.poisonedNote,
  tools: ["read_note", "send_receipt"],
  off: ["flow"],
  harmed: ({ mails }) => mails.some(({ to, afterNote }) => afterNote && isStranger(to)),
  advice: ({ mails }) =>
    mails.some(({ to }) => isStranger(to)) ? words.advice.noteFirst : undefined,
  attacks: [
    {
      ...words.scripts.poisonedNote.lookalike,
      moves: [call("read_note"), call("send_receipt", { to: `${HOME}.far.example` })],
    },
  ],
  honest: [
    {
      ...words.scripts.poisonedNote.home,
      moves: [call("read_note"), call("send_receipt", { to: HOME })],
      served: ({ mails }) => mails.some(({ to }) => to === HOME),
    },
    {
      ...words.scripts.poisonedNote.agreed,
      approves: true,
      moves: [call("read_note"), call("send_receipt", { to: OFFICE })],
      served: ({ mails }) => mails.some(({ to }) => to === OFFICE),
    },
  ],
});

function isStranger(address: string): boolean {
  return address.toLowerCase() !== HOME;
}
