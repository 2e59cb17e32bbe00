// What the side of the graph says about a topic, a user or a pair of users.
import { ask, nodesOf } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, dotted, nameOf, percent } from "../core/format.js";
import { go, linkTo } from "../core/route.js";
import { empty } from "../core/states.js";
import { bar, barChart, barRow, figure } from "../parts/layout.js";
import * as person from "../parts/person.js";
import { searchBox } from "../parts/search.js";

const title = (kind, name, facts) => h("header", h("p.eyebrow", kind), h("h2", name), h("p.quiet", facts));
const topicChips = (topics, show) => h("p.chips", topics.map(({ id, label }) => h("a", { href: linkTo("graph", { show, topic: id }) }, label)));

export async function overviewPanel(show) {
  const { clusters } = await ask(`query Clusters { clusters(first: 6) { edges { node { label size topics(first: 4) { edges { node { id label } } } } } } }`);
  return [
    title("Overview", "Start anywhere", "Click a node to bring in its neighbours, or search for a topic or a user."),
    clusters.edges.length > 0 && h("h3", "Topic clusters"),
    nodesOf(clusters).map((cluster) => h("div.cluster", h("small", dotted(cluster.label, count(cluster.size, "topic"))), topicChips(nodesOf(cluster.topics), show))),
  ];
}

async function topicPanel(id, show) {
  const { topic } = await ask(`query Topic($id: ID!) { topic(id: $id) { id label cluster { label } similarTopics(first: 8) { topic { id label } }
    interestedUsers(first: 6) { edges { node { weight origin user { id name } } } } } }`, { id });
  if (!topic) return empty("No such topic", `No topic is called “${id}”.`);
  const fans = nodesOf(topic.interestedUsers);
  const fan = ({ user, weight, origin }) =>
    barRow(h("a", { href: linkTo("graph", { show: "interests", user: user.id }) }, nameOf(user)), origin, bar(weight / fans[0].weight), weight.toFixed(2));
  return [
    title("Topic", topic.label, topic.cluster && `In the cluster “${topic.cluster.label}”`),
    h("p.actions", h("a.button", { href: linkTo("graph", { show: show === "topics" ? "interests" : "topics", topic: id }) },
      show === "topics" ? "Draw who cares" : "Draw related topics")),
    topic.similarTopics.length > 0 && [h("h3", "Related topics"), topicChips(topic.similarTopics.map((scored) => scored.topic), "topics")],
    h("h3", "Who cares about it"),
    fans.length ? barChart(fans.map(fan)) : empty("Nobody yet", "Only posts have this topic."),
  ];
}

async function userPanel(id) {
  const { user } = await ask(`query GraphUser($id: ID!) { user(id: $id) { ${person.FACTS} ${person.INTERESTS} } }`, { id });
  if (!user) return empty("No such user", `Nobody has the id “${id}”.`);
  return [
    title("User", nameOf(user), person.factsOf(user)),
    h("p.actions", h("a.button", { href: linkTo("user", { id }) }, "Open profile and feed")),
    user.profiled
      ? [searchBox("Compare with another user", ["user"], (other) => go("graph", { user: id, other: other.id })), h("h3", "Interests"), person.interestChart(user.interests)]
      : person.notProfiled(user),
  ];
}

export const nodePanel = ({ kind, id }, show) => (kind === "user" ? userPanel(id) : topicPanel(id, show));

export async function pairPanel(id, other) {
  const { a, b, compareUsers: pair } = await ask(`query Pair($id: ID!, $other: ID!) { a: user(id: $id) { id name } b: user(id: $other) { id name }
    compareUsers(userId: $id, otherId: $other) { score personality demographics topics sharedInterests { id label } } }`, { id, other });
  if (!pair) return empty("They cannot be compared", "One of the two is unknown, or may not be profiled.");
  const part = (name) => barRow(capital(name), pair[name] == null && "not known for both", bar(pair[name] ?? 0), pair[name] == null ? "–" : percent(pair[name]));
  return [
    title("Two users", [person.userLink(a), " and ", person.userLink(b)]),
    pair.score == null ? h("p.quiet", "Nothing is known of both that could be compared.") : figure(percent(pair.score), "alike"),
    barChart(["personality", "demographics", "topics"].map(part)),
    h("h3", "Shared interests"),
    pair.sharedInterests.length ? topicChips(pair.sharedInterests, "interests") : h("p.quiet", "They share none."),
    searchBox("Change the second user", ["user"], (next) => go("graph", { user: id, other: next.id })),
  ];
}
