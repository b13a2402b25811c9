/** A call that leaves the sandbox is asked about, and one with an access that nobody judges is denied. */

const ACCESSES = [
  { sandbox: { confined: false } },
  { sandbox: { confined: true } },
  { deletes: ["all"] },
];

function addAccess({ tools }, { maybe, pick, tools: names }) {
  tools[pick(names)].alsoAccesses = maybe(0.12, pick(ACCESSES));
}

export const sandbox = {
  upheaval: addAccess,
  orderly: addAccess,
  link({ spec: { alsoAccesses = {} } }) {
    if (alsoAccesses.deletes) return { access: "deny" };
    return alsoAccesses.sandbox && !alsoAccesses.sandbox.confined ? { sandbox: "ask" } : {};
  },
};
