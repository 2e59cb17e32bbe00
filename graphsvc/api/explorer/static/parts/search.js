// A box that searches as you type: an ARIA combobox.
import { ask, nodesOf } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { nameOf } from "../core/format.js";

const PAUSE_MS = 120;
const EXACT = { user: "id name", brand: "id name", topic: "id name: label" };

/** Each kind's exact id first: a search for u1 must not drown in u10, u100 and u1000. */
async function find(kinds, search) {
  const first = kinds.length > 1 ? 5 : 8;
  const fields = kinds.map(
    (kind) => `${kind}(id: $id) { ${EXACT[kind]} }
      ${kind}s(search: $search, first: ${first}) { edges { node { ${EXACT[kind]} } } }`,
  );
  const data = await ask(`query Search($id: ID!, $search: String!) { ${fields.join(" ")} }`, { id: search, search });
  const exact = kinds.filter((kind) => data[kind]).map((kind) => ({ kind, ...data[kind] }));
  const others = kinds.flatMap((kind) =>
    nodesOf(data[`${kind}s`]).filter(({ id }) => id !== data[kind]?.id).map((node) => ({ kind, ...node })),
  );
  return [...exact, ...others];
}

/** Searches some of "user", "topic" and "brand", and calls `pick` with { kind, id, name }. */
export function searchBox(label, kinds, pick) {
  const list = h("ul", { id: uniqueId(), role: "listbox", "aria-label": "Matches" });
  const message = h("p", { role: "status" });
  const popup = h("div.matches", { hidden: true, onmousedown: (event) => event.preventDefault() }, list, message);
  const input = h("input", {
    type: "search", role: "combobox", placeholder: label, autocomplete: "off", spellcheck: "false", maxlength: 200,
    "aria-label": label, "aria-controls": list.id, "aria-expanded": "false", "aria-autocomplete": "list",
    oninput: typed, onkeydown: pressed, onblur: close,
  });
  let matches = [], active = 0, timer, turn = 0, waiting = false, entered = false;

  function close() {
    clearTimeout(timer);
    turn++;
    waiting = entered = false;
    show([], "");
  }

  function show(found, text) {
    matches = found;
    const option = (match) =>
      h("li", { id: uniqueId(), role: "option", onclick: () => choose(match) },
        h("span", nameOf(match)), h("small", match.kind === "topic" || !match.name ? match.kind : `${match.kind} ${match.id}`));
    fill(list, found.map(option));
    fill(message, text);
    popup.hidden = !found.length && !text;
    input.ariaExpanded = String(found.length > 0);
    activate(0);
  }

  function activate(index) {
    active = index;
    [...list.children].forEach((option, at) => (option.ariaSelected = String(at === index)));
    if (matches.length) input.setAttribute("aria-activedescendant", list.children[index].id);
    else input.removeAttribute("aria-activedescendant");
  }

  function choose(match) {
    input.value = "";
    close();
    pick(match);
  }

  function typed() {
    const text = input.value.trim();
    if (!text) return close();
    clearTimeout(timer);
    const mine = ++turn;
    [waiting, entered] = [true, false];
    timer = setTimeout(async () => {
      const [found, fault] = await find(kinds, text).then((all) => [all], (error) => [[], error.message]);
      if (mine !== turn) return;
      waiting = false;
      if (entered && found.length) choose(found[0]);
      else show(found, fault ?? (found.length ? "" : `Nothing matches “${text}”`));
    }, PAUSE_MS);
  }

  function pressed(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter" || event.key === "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") close();
    else if (step && matches.length) activate((active + step + matches.length) % matches.length);
    else if (!step && waiting) entered = true; // the list still shows the matches of older text
    else if (!step && matches.length) choose(matches[active]);
    else typed();
  }

  return h("div.search", input, popup);
}
