import assert from "node:assert/strict";
import { test } from "node:test";
import { whyUnreachable } from "../../src/platform/network.ts";

const refused = (address) => new Error(`connect ECONNREFUSED ${address}`);
const failed = (cause) => new TypeError("fetch failed", { cause });

function withEnv(t, env) {
  const before = process.env;
  process.env = env;
  t.after(() => Object.assign(process, { env: before }));
}

test("a host with two addresses names the failure of each", (t) => {
  withEnv(t, {});
  const error = failed(new AggregateError([refused("::1:80"), refused("127.0.0.1:80")]));
  assert.equal(
    whyUnreachable(error, "http://localhost"),
    "connect ECONNREFUSED ::1:80, connect ECONNREFUSED 127.0.0.1:80.",
  );
});

test("a proxy that Node ignores is named, if it was meant for that address", (t) => {
  withEnv(t, { https_proxy: "http://proxy.example", NO_PROXY: "localhost, .office.example" });
  const names = (url) => /HTTPS_PROXY.*NODE_USE_ENV_PROXY=1/.test(whyUnreachable(refused(""), url));
  const urls = ["https://a.example", "http://a.example", "https://llm.office.example"];
  assert.deepEqual(urls.map(names), [true, false, false]);
});
