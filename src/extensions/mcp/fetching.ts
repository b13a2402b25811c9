/**
 * Gets one HTTP request to an MCP server, past a redirect or a short outage. A request is sent
 * again only where that can do no harm: it never leaves its origin, and no call runs twice.
 */

import { backoff, sleep } from "../../governance/waits.ts";
import type { Clock } from "../../kernel/clock.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { whyUnreachable } from "../../platform/network.ts";
import { CODES, RpcError } from "./rpc.ts";

/** Only these keep the method and the body. */
const REDIRECTS = [307, 308];
/** One is usual, from `/mcp` to `/mcp/`. A circle must end. */
const MAX_REDIRECTS = 3;
/** About two minutes in all, which outlasts a server's restart. */
const RETRIES = { most: 8, firstMs: 1_000, mostMs: 30_000 };

/** Returns a redirect to another origin as it is, because the headers may hold a token. */
export async function fetchWithinOrigin(address: string, init: RequestInit): Promise<Response> {
  let url = new URL(address);
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(url, { ...init, redirect: "manual" }).catch((error) => {
      const why = whyUnreachable(error, address).replace(/\.$/, "");
      throw new Error(`it could not be reached (${why})`);
    });
    const next = redirectIn(response, url);
    if (next?.origin !== url.origin || redirects === MAX_REDIRECTS) return response;
    discard(response);
    url = next;
  }
}

/** For a request that only opens a stream. Throws an `RpcError` when the retries are used up. */
export async function withRetries(
  open: () => Promise<Response>,
  clock: Clock,
  signal: AbortSignal,
): Promise<Response> {
  for (let retries = 0; ; retries++) {
    const got = await open().catch(messageOf);
    signal.throwIfAborted();
    if (typeof got !== "string") {
      if (!isTemporary(got.status)) return got;
      discard(got);
    }
    if (retries === RETRIES.most) {
      const why = typeof got === "string" ? got : `it answered HTTP ${got.status}`;
      throw new RpcError(CODES.internal, `${why}, after ${retries} retries`);
    }
    await sleep(clock, backoff(clock, retries, RETRIES.firstMs, RETRIES.mostMs), signal);
  }
}

/** A body that is never read keeps its connection open. */
export function discard({ body }: Response): void {
  body?.cancel().catch(() => {});
}

function redirectIn({ status, headers }: Response, from: URL): URL | undefined {
  const location = REDIRECTS.includes(status) && headers.get("location");
  return location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
}

/** 501 says that the server does not have the method at all. */
function isTemporary(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}
