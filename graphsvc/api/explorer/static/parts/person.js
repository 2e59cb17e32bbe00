// What is known of a person: traits, interests and neighbours.
import { h } from "../core/dom.js";
import { capital, count, dotted, nameOf, percent, polesOf } from "../core/format.js";
import { linkTo } from "../core/route.js";
import { empty } from "../core/states.js";
import { bar, barChart, barRow } from "./layout.js";

export const TRAIT = "name value source confidence";
export const FACTS = "id name age ageBand gender profiled optedOut";
export const INTERESTS = "interests(first: 8) { weight origin topic { id label } }";
export const IMPLICIT = "implicitInterests(first: 6) { score topic { id label } because { label } }";
export const NEIGHBOURS = "similarUsers(first: 6) { score personality demographics topics user { id name } }";

export const factsOf = (user) =>
  dotted(
    user.name && user.id,
    user.age != null && `age ${user.ageBand ?? Math.floor(user.age)}`,
    user.gender,
    user.postCount != null && `${count(user.postCount, "post")} written`,
  );

export const topicLink = (topic) => h("a", { href: linkTo("graph", { show: "interests", topic: topic.id }) }, topic.label);
export const userLink = (user) => h("a", { href: linkTo("user", { id: user.id }) }, nameOf(user));

export const notProfiled = (user) =>
  empty("Not profiled", user.optedOut ? "They opted out" : "They are under the minimum age", ", so nothing is inferred about them.");

export function traitChart(scores) {
  return barChart(scores.map(({ name, value, source, confidence }) => {
    const origin = source === "SUPPLIED" ? "supplied" : `inferred, ${percent(confidence)} confident`;
    const poles = polesOf(name), lean = Math.max(value, 1 - value);
    const row = poles
      ? barRow(poles[value < 0.5 ? 1 : 0], origin, bar(lean), percent(lean))
      : barRow(capital(name), origin, bar(value), value.toFixed(2));
    row.classList.toggle("soft", source !== "SUPPLIED");
    return row;
  }));
}

export function personalityCharts(personality) {
  const { traits = [], axes = [], mbti } = personality ?? {};
  if (!traits.length && !axes.length) {
    return empty("No traits known", "Traits are loaded, come from the questionnaire, or are inferred from what a person writes.");
  }
  return [traits.length > 0 && traitChart(traits), axes.length > 0 && [h("h3", `MBTI type ${mbti}`), traitChart(axes)]];
}

function scaled(items, valueOf, row) {
  const most = Math.max(...items.map(valueOf)) || 1;
  return barChart(items.map((item) => barRow(...row(item), bar(valueOf(item) / most), valueOf(item).toFixed(2))));
}

export const interestChart = (interests) =>
  interests.length
    ? scaled(interests, (item) => item.weight, (item) => [topicLink(item.topic), item.origin])
    : empty("No interests known", "Interests are declared, or mined from what a person writes or likes.");

export function implicitChart(interests) {
  if (!interests.length) return empty("Nothing to suggest", "Implicit interests follow from explicit ones.");
  const why = ({ because }) => because.length > 0 && `from ${because.map((topic) => topic.label).join(", ")}`;
  return scaled(interests, (item) => item.score, (item) => [topicLink(item.topic), why(item)]);
}

/** With `userId`, each score links to the comparison of the two. */
export function neighbourChart(neighbours, userId) {
  if (!neighbours.length) return empty("No similar users", "Likeness needs traits, an age, a gender or interests.");
  return barChart(neighbours.map((other) => {
    const parts = ["personality", "demographics", "topics"].filter((part) => other[part] != null);
    const note = dotted(...parts.map((part) => `${part} ${percent(other[part])}`));
    const compare = h("a.aside", {
      href: linkTo("graph", { user: userId, other: other.user.id }), "aria-label": `Compare with ${nameOf(other.user)}`,
    }, "Compare");
    return barRow([userLink(other.user), compare], note, bar(other.score), percent(other.score));
  }));
}
