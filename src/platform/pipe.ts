/** Node's own pipes are sockets, and Linux cannot open one of those through `/dev/stderr`. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";

/** Returns the two ends of a real pipe, or `undefined` where none is needed or can be made. */
export function namedPipe(): { reader: Socket; writer: number } | undefined {
  if (process.platform !== "linux") return undefined;
  return unlessThrown(() => {
    const folder = fs.mkdtempSync(join(tmpdir(), "bridle-"));
    try {
      const path = join(folder, "pipe");
      execFileSync("mkfifo", [path], { env: { PATH: "/usr/bin:/bin" }, stdio: "ignore" });
      const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
      return { writer: fs.openSync(path, "w"), reader: new Socket({ fd, writable: false }) };
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  });
}
