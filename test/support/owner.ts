import { envFor, launch, MAIN } from "./cli.ts";

const CAPABILITIES = "-dac_override,-dac_read_search";

/** Runs the command line so that file modes bind it, as they bind every user but root. */
export function bridleAsOwner(folder, args, options) {
  const drop = ["setpriv", `--bounding-set=${CAPABILITIES}`, `--inh-caps=${CAPABILITIES}`];
  const [program, ...rest] = [...(process.getuid?.() === 0 ? drop : []), process.execPath];
  const where = { cwd: folder.dir, env: envFor(folder) };
  return launch([...rest, ...MAIN, ...args], { program, ...where, ...options });
}
