/** The sessions of every scenario, and the settings that each process has. */

/** A sub-agent is opened under its parent. */
export const USUAL_SESSIONS = {
  main: {},
  other: { role: "developer" },
  child: { parent: "main" },
  reader: { parent: "main", role: "reviewer" },
  nephew: { parent: "other" },
};

export const SESSIONS = {
  ...USUAL_SESSIONS,
  grandchild: { parent: "reader" },
  attended: { parent: "main", unattended: false },
  clerk: { parent: "main", role: "clerk", unattended: false },
  junior: { parent: "clerk", unattended: false },
};

/** A session's parents from the root down, and then the session itself. */
export function lineageOf(name) {
  const parent = SESSIONS[name]?.parent;
  return parent ? [...lineageOf(parent), name] : [name];
}

/** Every second process has the `later` settings. A rival has those of the process beside it. */
export function settingsIn({ settings = {}, later }, life) {
  const roles = { clerk: {}, ...settings.roles };
  if (!later || Math.floor(life) % 2 === 1) return { ...settings, roles };
  const permissions = { ...settings.permissions, ...later.permissions };
  return { ...settings, ...later, roles, permissions };
}
