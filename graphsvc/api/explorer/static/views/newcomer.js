// A feed for someone who is not in the graph, from a short form or the questionnaire.
import { ask, nodesOf } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { linkTo } from "../core/route.js";
import { empty, loaded, slot } from "../core/states.js";
import { FEED, feedList } from "../parts/feed.js";
import { card, field, form, heading, tabs } from "../parts/layout.js";
import { IMPLICIT, implicitChart, TRAIT, traitChart } from "../parts/person.js";

const MBTI_TYPES = ["EI", "NS", "FT", "JP"].reduce((types, pair) => types.flatMap((type) => [...pair].map((letter) => type + letter)), [""]);
const listed = (text) => text.split(",").map((item) => item.trim()).filter(Boolean);

function shortForm(show) {
  const select = (name, values) => h("select", { name }, h("option", { value: "" }, "Not given"), values.map((value) => h("option", value)));
  const interests = h("input", { name: "interests", autocomplete: "off" });
  const add = (label) => (interests.value = [...new Set([...listed(interests.value), label])].join(", "));
  const suggestions = loaded(async () => {
    const { topics } = await ask("query Suggestions { topics(first: 10) { edges { node { label } } } }");
    return h("p.chips", nodesOf(topics).map(({ label }) => h("button", { type: "button", onclick: () => add(label) }, `+ ${label}`)));
  });
  const submit = (data) => {
    const given = (name) => data.get(name).trim() || null;
    const age = given("age") && Number(given("age"));
    show({ age, gender: given("gender"), mbti: given("mbti"), text: given("text"), interests: listed(data.get("interests")) });
  };
  return card("About them", "Any of these will do.",
    form(submit,
      field("Interests", interests, "separated by commas"),
      suggestions,
      field("In their own words", h("textarea", { name: "text", rows: 3, dir: "auto", placeholder: "A few lines on what they enjoy" })),
      h("div.row",
        field("Age", h("input", { name: "age", type: "number", min: 1, max: 120 })),
        field("Gender", select("gender", ["female", "male", "other"])),
        field("MBTI type", select("mbti", MBTI_TYPES))),
      h("button.primary", "Show the feed")));
}

async function questionnaire(show) {
  const { instructions, choices, items } = (await ask("query Questions { questionnaire { instructions choices items { number text } } }")).questionnaire;
  const progress = h("span.quiet", `0 of ${items.length} answered`);
  const question = ({ number, text }) => {
    const id = uniqueId();
    const answer = (choice, at) => h("input", { type: "radio", name: number, value: at + 1, required: true, title: choice, "aria-label": choice });
    return h("div.question", { role: "radiogroup", "aria-labelledby": id }, h("span", { id }, text), h("span.scale", choices.map(answer)));
  };
  const sheet = form((data) => show({ answers: [...data.values()].map(Number) }),
    h("div.question.ends", { "aria-hidden": "true" }, h("span"), h("span.scale", h("small", choices[0]), h("small", choices.at(-1)))),
    h("div", items.map(question)),
    h("div.actions", h("button.primary", "Show the feed"), progress));
  sheet.addEventListener("change", () => fill(progress, `${[...new FormData(sheet)].length} of ${items.length} answered`));
  return card("Twenty statements", instructions, sheet);
}

export function newcomerView({ by }) {
  const asking = by === "questionnaire";
  const feed = slot(empty("Their feed will appear here", asking ? "Answer the statements to see it." : "Fill in as much or as little as you like."));
  const extra = h("div.stack");
  const results = h("div.stack", { tabindex: -1 }, card("Their first feed", null, feed), extra);

  function show(profile) {
    const read = async (fields) => (await ask(`query Newcomer($profile: ProfileInput) { newcomer(profile: $profile) { ${fields} } }`, { profile })).newcomer;
    const traits = async () =>
      traitChart((await ask(`query Score($answers: [Int!]!) { questionnaire { score(answers: $answers) { ${TRAIT} } } }`, profile)).questionnaire.score);
    feed.load(async () => feedList((await read(`recommendations { ${FEED} }`)).recommendations));
    fill(extra, asking
      ? card("Their personality", null, loaded(traits))
      : card("They may also enjoy", null, loaded(async () => implicitChart((await read(IMPLICIT)).implicitInterests))));
    results.focus({ preventScroll: true });
    results.scrollIntoView();
  }

  const ways = tabs("Ways to describe them", [
    ["Short form", linkTo("newcomer"), !asking],
    ["Questionnaire", linkTo("newcomer", { by: "questionnaire" }), asking],
  ]);
  return [
    heading("Newcomer", "What someone would see on their first visit. Nothing entered here is stored.", ways),
    h("div.split.form-first", asking ? loaded(() => questionnaire(show)) : shortForm(show), results),
  ];
}
