/** A heading's anchor, as code hosts make it. The book uses it too, so one link serves both. */
export function anchorOf(heading: string): string {
  const kept = heading.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "");
  return kept.trim().replaceAll(" ", "-");
}
