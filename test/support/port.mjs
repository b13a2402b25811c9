// A port for a server that cannot be told to pick its own.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

// The system gives ports from 32768 up to outgoing connections. One of those could take such a
// port between this probe and the server's start, or while the server restarts.
const [LOWEST, HIGHEST] = [10_000, 32_000];

export async function freePort() {
  const probe = createServer().listen(randomInt(LOWEST, HIGHEST), "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch (error) {
    if (error.code === "EADDRINUSE") return freePort();
    throw error;
  }
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
