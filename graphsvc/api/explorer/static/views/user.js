// One user: who they are, and their live feed.
import { ask } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, dotted, nameOf } from "../core/format.js";
import { go, linkTo } from "../core/route.js";
import { empty, loaded } from "../core/states.js";
import { card, heading } from "../parts/layout.js";
import { liveFeed } from "../parts/live_feed.js";
import * as person from "../parts/person.js";
import { searchBox } from "../parts/search.js";
import { tiles } from "../parts/tiles.js";

const search = () => searchBox("Search users", ["user"], ({ id }) => go("user", { id }));

async function someUsers() {
  const { users } = await ask(`query Users { users(first: 24) { pageInfo { hasNextPage } edges { node { ${person.FACTS} likeCount } } } }`);
  if (!users.edges.length) return empty("No users yet", "Load some with ", h("code", "graphsvc run DIR"), ".");
  return tiles("user", users, (user) => dotted(person.factsOf(user), count(user.likeCount, "like")));
}

function inferences(id) {
  const part = (fields, draw) => loaded(async () => draw((await ask(`query Profile($id: ID!) { user(id: $id) { ${fields} } }`, { id })).user));
  return [
    card("Personality", null, part(`personality { mbti traits { ${person.TRAIT} } axes { ${person.TRAIT} } }`, (user) => person.personalityCharts(user.personality))),
    card("Explicit interests", null, part(person.INTERESTS, (user) => person.interestChart(user.interests))),
    card("Implicit interests", "Topics that they have not shown but would likely enjoy.", part(person.IMPLICIT, (user) => person.implicitChart(user.implicitInterests))),
    card("Similar users", null, part(person.NEIGHBOURS, (user) => person.neighbourChart(user.similarUsers, id))),
  ];
}

async function profile(id) {
  const { user } = await ask(`query User($id: ID!) { user(id: $id) { ${person.FACTS} postCount } }`, { id });
  if (!user) return [heading("User", null, search()), empty("No such user", `Nobody has the id “${id}”.`)];
  const inGraph = user.profiled && h("a.button", { href: linkTo("graph", { show: "interests", user: id }) }, "See in the graph");
  return [
    heading(nameOf(user), person.factsOf(user), inGraph, search()),
    h("div.split.feed-first", h("div.stack", liveFeed(id)), h("div.stack", user.profiled ? inferences(id) : card("Profile", null, person.notProfiled(user)))),
  ];
}

export const userView = ({ id }) =>
  id ? loaded(() => profile(id)) : [heading("Users", "Pick someone to see their traits, interests and live feed.", search()), loaded(someUsers)];
