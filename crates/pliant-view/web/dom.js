// Finds and makes elements. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Fills an element with more children than a call could take as arguments.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

/** @type {(id: string, facts: [string, string][]) => void} */
export const showFacts = (id, facts) =>
  fill(element(id, HTMLElement), facts.flatMap(([label, value]) => [make("dt", label), make("dd", value)]));

/** @type {(color: number[]) => string} */
export const css = (color) => `rgb(${color.join(" ")})`;

/** @type {(value: number, digits?: number) => string} */
export const rounded = (value, digits = 3) => Number(value.toPrecision(digits)).toLocaleString("en", { maximumFractionDigits: 9 });
