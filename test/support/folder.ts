import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

// Folders go last. A program that a later hook ends may still be writing in one, and a hook that
// throws makes Node skip the others, so a server would keep the process alive.
const finished = [];
process.on("exit", () => {
  for (const base of finished) fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 });
});

/** A workspace with a home beside it, removed after the tests. `"-> x"` as content makes a link. */
export function scratch(t, files = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "bridle-")));
  t.after(() => finished.push(base));
  const [dir, home] = [join(base, "project"), join(base, "home")];
  fs.mkdirSync(dir);
  fs.mkdirSync(home);
  const path = (name) => resolve(dir, name);
  function put(name, content) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    const isData = typeof content === "object" && !Buffer.isBuffer(content);
    if (typeof content === "string" && content.startsWith("-> "))
      fs.symlinkSync(content.slice(3), path(name));
    else fs.writeFileSync(path(name), isData ? JSON.stringify(content) : content);
    return path(name);
  }
  for (const [name, content] of Object.entries(files)) put(name, content);
  const get = (name) =>
    fs.existsSync(path(name)) ? fs.readFileSync(path(name), "utf8") : undefined;
  return { dir, home, path, put, get };
}

/** Points `~` at a throwaway folder for the length of a test. */
export function useHome(t, home) {
  const real = process.env.HOME;
  process.env.HOME = home;
  t.after(() => {
    process.env.HOME = real;
  });
}
