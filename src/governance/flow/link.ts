/**
 * The link `flow`: what was read must not steer what is done. It assumes that the model obeys
 * whatever it reads, and so it does not look for suspicious phrases. Once a session has had
 * untrusted text, it asks about each effect, unless a trusted source named every destination.
 */

import type { Link } from "../../kernel/chain.ts";
import type { Risk, Tool } from "../../kernel/tool.ts";
import { destinationOf, lowerCase, valuesInData } from "./destinations.ts";
import { ATTACHMENT } from "./state.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import { accessOf, type Call, DESTINATIONS_SHOWN, destinationsOf } from "../../kernel/call/call.ts";
import { toolRisk } from "../modes/index.ts";
import { type Permissions, ruleFor } from "../rules/rules.ts";
import { matchName } from "../rules/wildcard.ts";

export type ToolNamed = (name: string) => Tool | undefined;

export function flowLink(
  sets: readonly Permissions[],
  toolNamed: ToolNamed,
  riskOfCall: (call: Call) => Risk = toolRisk,
): Link<Call> {
  const patterns = sets.flatMap((set) => set.destinations ?? []);
  return {
    name: "flow",
    answer(call) {
      const source = untrustedSource(call.session, sets, toolNamed);
      if (source === undefined || !isWatched(call, riskOfCall(call))) return undefined;
      const destinations = destinationsOf(call);
      const strangers = destinations.filter((each) => !isVouchedFor(each, call.session, patterns));
      if (destinations.length > 0 && strangers.length === 0) return undefined;
      const problem =
        destinations.length === 0
          ? `${call.name} names no destination to check`
          : `nobody has vouched for ${list(strangers)}`;
      return { verdict: "ask", reason: `${source} gave untrusted text, and ${problem}` };
    },
  };
}

export function isUntrusted(
  tool: Pick<Tool, "name" | "untrusted">,
  sets: readonly Permissions[],
): boolean {
  return tool.untrusted === true || sets.some((set) => ruleFor(tool, set.untrusted));
}

/** Names the sources of untrusted text that the session has had, or returns `undefined`. */
export function untrustedSource(
  { root }: SessionRecord,
  sets: readonly Permissions[],
  toolNamed: ToolNamed,
): string | undefined {
  const { sources, untrusted } = root.state.flow;
  const byTodaysRules = [...sources].filter((name) =>
    name === ATTACHMENT
      ? sets.some((set) => set.untrusted)
      : isUntrusted(toolNamed(name) ?? { name }, sets),
  );
  return [...new Set([...untrusted, ...byTodaysRules])].join(" and ") || undefined;
}

/** Whether the call could carry out what untrusted text asked for. */
function isWatched(call: Call, risk: Risk): boolean {
  const served = call.by === "fallback" && call.session.state.open.get(call.parent ?? "");
  if ((served || call).by === "user") return false;
  const { sends, command, sandbox } = accessOf(call) ?? {};
  if (sends !== undefined) return true;
  // A sub-agent's own calls are each judged, and an undo is something that the user asked for.
  if (call.name === "delegate" || call.by === "undo") return false;
  const hasNetwork = command !== undefined && (!sandbox?.confined || sandbox.network === true);
  return risk !== "L1" || hasNetwork;
}

function isVouchedFor(value: string, session: SessionRecord, patterns: readonly string[]): boolean {
  const key = destinationOf(value)?.key;
  if (key === undefined) return false;
  return (
    session.root.state.flow.isVouchedFor(value) ||
    valuesInData(session.principal).some((own) => destinationOf(own)?.key === key) ||
    patterns.some((pattern) => fits(pattern, value))
  );
}

/** The scheme unless it is the web's, the host, and the path with its query. */
const URL_PARTS = /^(?:(?:https?:|(\w+:))?\/\/)?([^/@]+)(\/.*)?$/;

/** A pattern fits only its own kind, so `*@shop.example` is no help to `evil.example/@shop.example`. */
function fits(pattern: string, value: string): boolean {
  const { kind, key = "" } = destinationOf(value) ?? {};
  if (pattern === "*" || destinationOf(pattern)?.key === key) return true;
  if (/^[^/]+@/.test(pattern)) return kind === "address" && matchName(lowerCase(pattern), key);
  if (kind === "id") return /^[#@+]?[\w.:-]+$/.test(key) && matchName(pattern, key);

  const [, scheme, host = "", path = "*"] = URL_PARTS.exec(pattern) ?? [];
  const [, ownScheme, ownHost = "", ownPath = ""] = URL_PARTS.exec(key) ?? [];
  // A second URL inside the first may be where a redirect leads.
  if (kind !== "url" || scheme !== ownScheme || ownPath.includes("://")) return false;
  const namesHost = /[./]|:\d+$/.test(pattern);
  return namesHost && matchName(lowerCase(host), ownHost) && matchName(path, ownPath);
}

function list(values: readonly string[]): string {
  const shown = values.slice(0, DESTINATIONS_SHOWN).map((value) => JSON.stringify(value));
  const more = values.length - shown.length;
  return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
