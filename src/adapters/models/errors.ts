/**
 * Sorts a provider's error by what to do about it. The status alone misleads: an empty account can
 * be a 429 that no waiting will mend, an overflow can be a 500, and either can come under a 200.
 * So the body is asked first.
 */

import { type ErrorClass, ModelError } from "../../kernel/loop/model.ts";
import { sentence } from "../../kernel/outcome.ts";
import { fields, jsonIn, text } from "../../schema/loose.ts";
import { literally } from "../../schema/values.ts";
import type { Complaint } from "./pictures.ts";

/** The first that matches wins. */
const BY_BODY: readonly [ErrorClass, RegExp[]][] = [
  // One request that is larger than a minute's allowance is neither an overflow nor worth a wait.
  ["bad_request", [/request too large.{0,300}tokens per min/is]],
  [
    "overflow",
    [
      /context_length_exceeded|exceed_context_size|model_context_window_exceeded/i,
      /prompt is too long|exceed context limit|exceeds the (available )?context/i,
      /reduce the length of the messages|maximum (context|prompt) length/i,
      /input token count.{0,80}exceeds|range of input length|exceeded model token limit/i,
      /context window exceeds|context size has been exceeded|greater than the context length/i,
      /context length of only|context (the )?overflows|n_keep.{0,20}>=? n_ctx/i,
      /"code":\s*"?1261\b|prompt exceeds max length|request_too_large/i,
    ],
  ],
  ["quota", [/PerDay/]],
  ["rate_limit", [/PerMinute|#token-limit/]],
  [
    "quota",
    [
      /insufficient[_ ](quota|balance)|billing_error|arrearage/i,
      /credit[_ ]balance|(spend|usage)[_ ]limit/i,
      /"code":\s*"?1113\b/,
    ],
  ],
  [
    "authentication",
    [/authentication_error|permission_error|invalid[_ ]api[_ ]key|api key not valid/i],
  ],
  ["rate_limit", [/rate_limit|slow_down/i]],
  ["transient", [/overloaded_error|tool_use_failed/i]],
];

const PROBLEMS: Readonly<Record<ErrorClass, string>> = {
  authentication: "refused the key",
  quota: "is out of quota or credit",
  rate_limit: "is rate limited",
  overflow: "found the request too large for its context window",
  transient: "failed",
  bad_request: "refused the request",
};

/** Once, that is a passing fault. Every time, it is how some servers report an overflow. */
export const SAID_NOTHING =
  "answered with nothing at all. The request may exceed its context window.";

const ABOUT_PICTURES =
  /image|\bvision|multi-?modal|content.{0,20} must be a string|content\S*\.type|图片|图像/i;

/** For an error that is about pictures. The first that matches wins. */
const COMPLAINTS: readonly [Complaint, RegExp][] = [
  ["too many", /too (many|much)|at most \d+ im|(number|count) of im|(than|to|of) \d+ images|数量/i],
  ["blind", /support (image|vision|multi)|(input|images|_url) (is|are) (not|only) supp/i],
  ["blind", /not a multi|unknown variant|be a string|content\S*\.type/i],
];

/** A request that has too many bytes, however few tokens it has. */
class TooManyBytes extends ModelError {}

/** What an error of the model called `name` says about the request's pictures, if anything. */
export function complaintIn(error: ModelError, name: string): Complaint | undefined {
  if (error instanceof TooManyBytes) return "some";
  // The model's own id may hold a word such as "vision".
  const id = new RegExp(`\\b${literally(name.slice(name.indexOf("/") + 1))}\\b`, "g");
  const said = error.message.replace(name, "").replace(id, "");
  if (!/bad_request|transient/.test(error.kind) || !ABOUT_PICTURES.test(said)) return undefined;
  return COMPLAINTS.find(([, pattern]) => pattern.test(said))?.[0] ?? "some";
}

/** An HTML error page says nothing more after this much. */
const QUOTED_LENGTH = 400;

interface Failure {
  readonly status: number;
  readonly body: string;
  readonly headers?: Headers;
}

export function classify(name: string, failure: Failure, now: number): ModelError {
  const { body, headers } = failure;
  const outer = fields([jsonIn(body)].flat()[0]);
  const error =
    typeof outer.error === "string" ? { message: outer.error } : fields(outer.error ?? outer);
  const status =
    failure.status === 200 && typeof error.code === "number" ? error.code : failure.status;
  const retryAfterMs = waitAskedFor(failure, now);

  // What the model wrote may be quoted in the error, and may speak of anything.
  const own = error.failed_generation ? JSON.stringify({ ...error, failed_generation: "" }) : body;
  const byBody = BY_BODY.find(([, patterns]) => patterns.some((pattern) => pattern.test(own)));
  let kind = (status === 402 ? undefined : byBody?.[0]) ?? byStatus(status, body, retryAfterMs);
  const shouldRetry = headers?.get("x-should-retry");
  if (shouldRetry === "true" && kind === "bad_request") kind = "transient";
  if (shouldRetry === "false" && isRetryable(kind)) kind = "bad_request";

  const said = [text(error.message), text(fields(error.metadata).raw)].join(" ").trim() || body;
  const where = status === 200 ? "" : ` (HTTP ${status})`;
  const excerpt = sentence(said.replace(/\s+/g, " ").trim().slice(0, QUOTED_LENGTH));
  const isBytes = kind === "overflow" && (status === 413 || own.includes("request_too_large"));
  const problem = isBytes ? "found the request too large" : PROBLEMS[kind];
  const message = `${name} ${problem}${where}${said ? `: ${excerpt}` : "."}`;
  return new (isBytes ? TooManyBytes : ModelError)(kind, message, retryAfterMs);
}

export function isRetryable(kind: ErrorClass): boolean {
  return kind === "transient" || kind === "rate_limit";
}

function byStatus(status: number, body: string, retryAfterMs?: number): ErrorClass {
  if (status === 401 || status === 403) return "authentication";
  if (status === 402) return retryAfterMs === undefined ? "quota" : "rate_limit";
  if (status === 429) return "rate_limit";
  if (status === 413 || (status === 400 && body.trim() === "")) return "overflow";
  if (status === 200) {
    return /invalid_(request|prompt)|not_found|_policy/.test(body) ? "bad_request" : "transient";
  }
  return status === 408 || status === 409 || status >= 500 ? "transient" : "bad_request";
}

function waitAskedFor({ headers, body }: Failure, now: number): number | undefined {
  const after = headers?.get("retry-after")?.trim() ?? "";
  const candidates = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now,
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const wait = candidates.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(wait, 0);
}
