// Builds elements. A string only ever becomes a text node or an attribute's value, never markup.

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

function build(element, classes, props, children) {
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

function builder(create) {
  return (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const props = rest[0]?.constructor === Object ? rest.shift() : null;
    return build(create(tag), classes, props, rest);
  };
}

/** h("p.quiet", { title }, "text", child): the properties are optional; null and false are skipped. */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

let lastId = 0;
export const uniqueId = () => `e${++lastId}`;
