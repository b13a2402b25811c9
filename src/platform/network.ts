/** `fetch` says only "fetch failed". This finds the cause, and a way out if there is a usual one. */
import { messageOf, sentence } from "../kernel/outcome.ts";

export function whyUnreachable(thrown: unknown, url: string): string {
  const cause = (thrown as Error | undefined)?.cause ?? thrown;
  // A host with two addresses fails with one error for each, and no message of its own.
  const causes = cause instanceof AggregateError ? cause.errors : [cause];
  return sentence(causes.map(messageOf).join(", ")) + unusedProxy(new URL(url));
}

function unusedProxy({ protocol, hostname }: URL): string {
  const read = (name: string): string => process.env[name] || process.env[name.toLowerCase()] || "";
  const variable = protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const isExempt = read("NO_PROXY")
    .split(/[\s,]+/)
    .some((host) => host && `.${hostname}`.endsWith(host.replace(/^\*?\.?/, ".")));
  const canUseProxy = process.allowedNodeEnvironmentFlags.has("--use-env-proxy");
  if (!read(variable) || isExempt || (canUseProxy && read("NODE_USE_ENV_PROXY") === "1")) return "";
  const wayOut = `set NODE_USE_ENV_PROXY=1${canUseProxy ? "" : ", with Node 22.21 or later"}`;
  return ` ${variable} is set, but Node ignores it. To use the proxy, ${wayOut}.`;
}
