/** Typed text must never become markup. Every view builds its nodes here, and a string stays text. */

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function button(onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const node = element("button", "", ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const node = document.getElementById(id);
  if (!node) throw new Error(`page.html has no element with the id "${id}".`);
  return node as Kind;
}

export function field(id: string): HTMLInputElement {
  return byId<HTMLInputElement>(id);
}

export function fill(id: string, ...children: Child[]): void {
  byId(id).replaceChildren(...children);
}

/** Scrolls no further than is needed to show the element. */
export function reveal(id: string): void {
  byId(id).scrollIntoView({ block: "nearest" });
}
