/** The one hash: for the journal's chain, for trust, and to name a thing by its content. */
import { createHash } from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
