// Traits by concepts, with the story and example posts of the chosen cell.
import { ask } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { capital, count, polesOf, times, traitName } from "../core/format.js";
import { roving } from "../core/roving.js";
import { empty } from "../core/states.js";
import { figure, notes } from "./layout.js";
import { POST, quotation } from "./post.js";

const RESPONSES = `traitResponses(concepts: 5) { traits concepts { kind label } users tests notes
  cells { trait concept { kind label } users lift low high qValue significant examples { ${POST} } } }`;
const KINDS = { TOPIC: "topic", LEXICON: "word category", IMAGE: "in the image" };
const FULL_COLOUR_LIFT = 2;

const keyOf = (trait, concept) => JSON.stringify([trait, concept.kind, concept.label]);

function story({ trait, concept, users, lift, low, high, qValue, significant, examples }) {
  const [above, below] = polesOf(trait)?.map((pole) => `${pole.toLowerCase()} users`) ?? [`users high in ${trait}`, "those low in it"];
  const sureness = qValue < 0.001 ? "q < 0.001" : `q = ${qValue.toFixed(3)}`;
  return [
    h("h3", `${traitName(trait)} and “${concept.label}”`),
    figure(times(lift), `95% interval ${times(low)} to ${times(high)}`),
    h("p", significant
      ? `${capital(above)} give ${lift > 1 ? "more" : "less"} of their likes to such posts than ${below}.`
      : "This could be chance, so no example posts are shown."),
    h("p.quiet", `${count(users, "user")} liked such a post; ${sureness}.`),
    examples.length > 0 && [h("h3", "Example posts"), examples.map(quotation)],
  ];
}

/** Of one brand's posts, or with no id of all posts. */
export async function heatMap(id) {
  const { traitResponses: map } = id == null
    ? await ask(`query Responses { ${RESPONSES} }`)
    : (await ask(`query BrandResponses($id: ID!) { brand(id: $id) { ${RESPONSES} } }`, { id })).brand;
  if (!map.cells.length) return empty("No responses to show", map.notes.join(" ") || "This needs users with known traits who liked these posts.");

  const cells = new Map(map.cells.map((cell) => [keyOf(cell.trait, cell.concept), cell]));
  const detail = h("div.story", { "aria-live": "polite" });
  const buttons = new Map();

  function choose(chosen) {
    for (const [cell, button] of buttons) button.ariaPressed = String(cell === chosen);
    fill(detail, story(chosen));
  }

  function square(cell) {
    if (!cell) return h("td.untested", { title: "Too few people to show" }, "–");
    const tone = (cell.lift > 1 ? ".more" : ".less") + (cell.significant ? ".significant" : "");
    buttons.set(cell, h(`button${tone}`, {
      style: { "--strength": Math.min(1, Math.abs(Math.log(cell.lift) / Math.log(FULL_COLOUR_LIFT))) },
      "aria-label": `${traitName(cell.trait)}, ${cell.concept.label}: ${times(cell.lift)}${cell.significant ? ", significant" : ""}`,
      onclick: () => choose(cell),
    }, times(cell.lift)));
    return h("td", buttons.get(cell));
  }

  const row = (concept) =>
    h("tr", h("th", { scope: "row" }, concept.label, h("small", KINDS[concept.kind])), map.traits.map((trait) => square(cells.get(keyOf(trait, concept)))));
  const table = h("table.heat",
    h("thead", h("tr", h("td"), map.traits.map((trait) => h("th", { scope: "col" }, h("span", traitName(trait)))))),
    h("tbody", map.concepts.map(row)));
  const surest = map.cells.find((cell) => cell.significant && cell.lift > 1) ?? map.cells[0];
  choose(surest);
  roving(table, "button").rest(buttons.get(surest));
  const legend = h("p.legend",
    h("span", h("i.swatch"), "likes it more"), h("span", h("i.swatch.less"), "likes it less"),
    h("span", `${surest.significant ? "Faint cells" : "Everything here"} could be chance, allowing for ${count(map.tests, "test")}. Pick a cell to read it.`));
  return [legend, h("div.responses", h("div.scroll", table), detail), notes(map.notes)];
}
