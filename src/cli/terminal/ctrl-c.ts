/** The first Ctrl-C stops the action that is running. With nothing left to stop, it exits. */
import { EXIT } from "../exit.ts";
import type { Screen } from "./screen.ts";

export interface CtrlC {
  press(): void;
  /** Esc stops the action too, but never exits. */
  escape(): void;
  /** Runs an action, with a signal that fires at Ctrl-C. */
  stops<T>(action: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

export function ctrlCOn(screen: Screen): CtrlC {
  let running: AbortController | undefined;
  return {
    press() {
      screen.endLine();
      if (!running || running.signal.aborted) process.exit(EXIT.interrupted);
      running.abort();
    },
    escape: () => running?.abort(),
    stops(action) {
      running = new AbortController();
      return action(running.signal).finally(() => {
        running = undefined;
        screen.endLine();
      });
    },
  };
}
