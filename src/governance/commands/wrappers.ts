/** Programs whose job is to start another program. A rule about `rm` is about `sudo rm` too. */
import { Unreadable, type Word } from "./shell-words.ts";

/** What a command starts in turn: another command's words, or a command line as text. */
export type Inner = readonly Word[] | string;

/** For each: the short options that take a value, and how many operands come before the program. */
const WRAPPERS = new Map<string, { valued?: string; operands?: number }>(
  Object.entries({
    env: { valued: "uC" },
    sudo: { valued: "ughpCDRTUrt" },
    doas: { valued: "uC" },
    xargs: { valued: "InPLsdEa" },
    timeout: { valued: "ks", operands: 1 },
    nice: { valued: "n" },
    ionice: { valued: "cn" },
    stdbuf: { valued: "ioe" },
    time: { valued: "fo" },
    exec: { valued: "a" },
    watch: { valued: "n" },
    flock: { valued: "wE", operands: 1 },
    chroot: { operands: 1 },
    taskset: { operands: 1 },
    strace: { valued: "eops" },
    command: {},
    builtin: {},
    nohup: {},
    setsid: {},
    busybox: {},
    npx: {},
  }),
);
const SHELLS = ["sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "su"];
/** Package managers, where a subcommand starts the program. */
const RUNNERS = /^((npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv) run) /;
/** These commands get their script from a place that we cannot read. */
const OPAQUE =
  /^(alias |(\.|source) (\/dev\/|\$|$)|env (-\S+ )*(-[iv]*S|--split)|(flock|npx|npm exec) (\S+ )*-c |sudo (-\S+ )*-[si]\b)/;
/** A keyword in a program's place, as in `time time if`, begins commands that were not parsed. */
const KEYWORD = /^([{!]|if|for|while|until|case|select|function|coproc)$/;
const FROM_INPUT: Word = { text: "$…", kind: "unknown" };

/** The program's name without its folder. Where the disk ignores case, `RM` starts `rm`. */
export function programOf([first]: readonly Word[], ignoreCase = false): string {
  const name = first?.text.slice(first.text.lastIndexOf("/") + 1) ?? "";
  return ignoreCase ? name.normalize("NFKC").toLowerCase() : name;
}

/** Throws `Unreadable` if the command starts a program that its words do not show. */
export function unwrap(words: readonly Word[], program: string): Inner[] {
  const [first, ...rest] = words;
  if (first && first.kind !== "plain") {
    throw new Unreadable(`the program "${first.text}" is not fixed`);
  }
  const texts = rest.map((word) => word.text);

  if (SHELLS.includes(program)) return unwrapShell(program, rest);
  if (program === "eval") return [scriptOf(rest)];
  if (program === "trap") return [scriptOf(rest.filter(({ text }) => text !== "--").slice(0, 1))];
  if (program === "find") return unwrapFind(rest);
  if (program === "command" && /^-[vV]$/.test(texts[0] ?? "")) return [];
  const start = [program, ...texts.slice(0, 4)].join(" ");
  if (OPAQUE.test(start) || KEYWORD.test(program))
    throw new Unreadable(`there is no telling what this ${program} will run`);
  if (RUNNERS.test(start)) {
    return programStarts(texts.slice(1), "", 0).map((at) => rest.slice(at + 1));
  }

  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return [];
  const starts = programStarts(texts, wrapper.valued ?? "", wrapper.operands ?? 0);
  const commands = starts.map((start) => rest.slice(start));
  if (program === "watch") return commands.map(scriptOf);
  if (program !== "xargs") return commands;
  const placeholder = /(?:^| )-I ?(\S+)/.exec(texts.join(" "))?.[1] ?? "{}";
  return commands.map((command) => [...fillIn(command, placeholder), FROM_INPUT]);
}

/** Where the program may begin. A long option may or may not take a value, so we try both. */
function programStarts(texts: readonly string[], valued: string, operands: number): number[] {
  const starts: number[] = [];
  for (let index = 0; index < texts.length; index++) {
    const text = texts[index] ?? "";
    if (text.startsWith("-")) {
      const letters = text.startsWith("--") ? [] : [...text.slice(1)];
      const valuedAt = letters.findIndex((letter) => valued.includes(letter));
      if (valuedAt >= 0 && valuedAt === letters.length - 1) index++;
    } else if (!/^[^[]*=/.test(text)) {
      if (index + operands < texts.length) starts.push(index + operands);
      if (!/^--[^=]+$/.test(texts[index - 1] ?? "")) break;
    }
  }
  return starts;
}

function unwrapShell(program: string, rest: readonly Word[]): Inner[] {
  const isOperand = (word: Word, index: number): boolean =>
    !/^[-+]/.test(word.text) && !/^[-+]\w*[oO]$/.test(rest[index - 1]?.text ?? "");
  const flag = rest.findIndex(({ text }) => /^-\w*c\w*$|^--command$/.test(text));
  const operand = rest.find((word, index) => index > flag && isOperand(word, index));
  if (flag >= 0) return [scriptOf(operand ? [operand] : [])];
  if (rest.some(({ text }) => text === "--version")) return [];
  const readsInput = rest.some(({ text }) => /^-\w*s|^-$|^\/dev\//.test(text));
  if (operand?.kind === "plain" && !readsInput && program !== "su") return [];
  throw new Unreadable(`${program} would run whatever it is fed`);
}

function unwrapFind(rest: readonly Word[]): Inner[] {
  const commands: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of rest) {
    if (word.text === ";" || word.text === "+") open = undefined;
    else if (open) open.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word.text)) {
      open = [];
      commands.push(open);
    }
  }
  return commands.map((command) => fillIn(command, "{}"));
}

function fillIn(words: readonly Word[], placeholder: string): Word[] {
  return words.map((word) => (word.text.includes(placeholder) ? FROM_INPUT : word));
}

function scriptOf(words: readonly Word[]): string {
  if (words.some((word) => word.kind !== "plain")) {
    throw new Unreadable("it builds a command as it runs");
  }
  return words.map((word) => word.text).join(" ");
}
