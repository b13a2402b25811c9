/** The same warning for each of a hundred files would bury everything else. */

/** Returns a function that passes each text on to `tell` only the first time. */
export function onceEach(tell?: (text: string) => void): (text: string) => void {
  const told = new Set<string>();
  return (text) => {
    if (!told.has(text)) tell?.(text);
    told.add(text);
  };
}
