/** Make an element. Children that are strings become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

export const labelled = (label, input) => element("label", {}, element("span", {}, label), input);

/** The JSON that Python left inside a node. */
export const embedded = (node) => node.querySelector(":scope > script").textContent;

/** An id that stays unique when a notebook loads this module once for each widget. */
export const uniqueId = () => `lfdr-${Math.random().toString(36).slice(2)}`;

export function saveFile(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
