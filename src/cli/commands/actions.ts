/**
 * The code behind each row of the table of commands. It is kept apart from the table so that
 * `--help` loads none of it. The compiler checks that no row lacks its action.
 */
import type { Action } from "../app.ts";
import { check } from "./check.ts";
import { demo } from "./demo.ts";
import { doctor } from "./doctor.ts";
import { listing, serve } from "./extensions.ts";
import { init } from "./init.ts";
import * as inspect from "./inspect.ts";
import * as records from "./records.ts";
import * as session from "./session.ts";
import * as setup from "./setup.ts";
import type { CommandName } from "./table.ts";

const ACTIONS: Readonly<Record<CommandName, Action>> = {
  ...inspect,
  ...records,
  ...session,
  ...setup,
  check,
  demo,
  doctor,
  init,
  serve,
  eval: async (app, use) => (await import("./eval.ts")).evaluate(app, use),
};

/** `name` is one of `COMMANDS`. A command that has no action here belongs to an extension. */
export function actionOf(name: string): Action {
  return ACTIONS[name as CommandName] ?? listing(name);
}
