// The furniture that every view uses.
import { h, uniqueId } from "../core/dom.js";

export const heading = (title, subtitle, ...tools) =>
  h("div.heading", h("div", h("h1", title), h("p.quiet", subtitle)), tools.length > 0 && h("div.tools", tools));

export function card(title, note, ...content) {
  const id = uniqueId();
  return h("section.card", { "aria-labelledby": id }, h("header", h("h2", { id }, title), note && h("p.quiet", note)), content);
}

/** Links that look like a switch; each choice is [label, href, chosen]. */
export const tabs = (label, choices) =>
  h("nav.tabs", { "aria-label": label }, choices.map(([text, href, on]) => h("a", { href, "aria-current": on && "true" }, text)));

export const field = (label, control, hint) => h("label.field", h("span", label, hint && h("small", hint)), control);

export const figure = (value, label) => h("div.figure", h("strong", value), h("span", label));

export const notes = (lines) => lines.length > 0 && h("ul.notes", lines.map((line) => h("li", line)));

const along = (share) => `${100 * Math.min(1, Math.max(0, share))}%`;

/** A bar filled to `share`, with a tick at `mark` if there is one. */
export const bar = (share, mark) =>
  h("span.bar", { "aria-hidden": "true" }, h("i", { style: { width: along(share) } }), mark != null && h("b", { style: { left: along(mark) } }));

/** One line of a bar chart: a label with a note under it, a bar, and a value. */
export const barRow = (label, note, drawn, value) =>
  h("li", h("div.label", label, note && h("small", note)), drawn, h("span.value", value));

export const barChart = (rows) => h("ul.bars", rows);

/** A form that calls `submit` with its FormData. */
export function form(submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(new FormData(event.target));
  };
  return h("form", { onsubmit }, content);
}
