// The graph of users and topics: a picture that grows as you click, and a panel on what is chosen.
import { fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { go, linkTo } from "../core/route.js";
import { empty, failure, slot } from "../core/states.js";
import { drawing } from "../graph/drawing.js";
import { nodePanel, overviewPanel, pairPanel } from "../graph/panels.js";
import { around, Scene } from "../graph/scene.js";
import { heading, tabs } from "../parts/layout.js";
import { searchBox } from "../parts/search.js";

const MODES = {
  topics: { kind: "TOPIC_TOPIC", label: "Topics", holds: ["topic"], pixelsPerNode: 6000, about: "Topics that go together, coloured by cluster." },
  users: { kind: "USER_USER", label: "Users", holds: ["user"], pixelsPerNode: 8500, about: "Users, linked to those most like them." },
  interests: { kind: "USER_TOPIC", label: "Users and topics", holds: ["user", "topic"], pixelsPerNode: 8500, about: "Users, linked to the topics they care about." },
};
const FEWEST_NODES = 16, MOST_NODES = 120;
const OPENING_SHARE = 0.7; // of the room; the rest is left for expansions
const EXPANSION = 12; // below FEWEST_NODES, so that the clicked node stays

/** The wanted mode, if it can show this kind of node. */
const modeFor = (wanted, node) => (!node || MODES[wanted].holds.includes(node.kind) ? wanted : "interests");

export function graphView({ show: wanted, user, topic, other }) {
  const start = user ? { kind: "user", id: user } : topic ? { kind: "topic", id: topic } : null;
  const partner = user && other ? { kind: "user", id: other } : null;
  const show = partner ? "interests" : modeFor(Object.hasOwn(MODES, wanted) ? wanted : "topics", start);
  const { kind, about, pixelsPerNode } = MODES[show];

  const scene = new Scene(), picture = drawing(scene, expand);
  const stage = slot(), panel = slot(), tally = h("div.tally", { role: "status" });
  const room = () => Math.min(MOST_NODES, Math.max(FEWEST_NODES, Math.floor((stage.clientWidth * stage.clientHeight) / pixelsPerNode)));
  let drawnSize;

  function redraw() {
    // The stage has no size if an answer arrives after the visitor has left.
    drawnSize = [stage.clientWidth || 1, stage.clientHeight || 1];
    picture.draw(...drawnSize);
    fill(tally, `${count(scene.nodes.length, "node")}, with their strongest links`);
  }

  async function expand(node) {
    picture.choose([node]);
    panel.load(() => nodePanel(node, show));
    stage.ariaBusy = "true";
    try {
      const part = await around(node, kind, 1, EXPANSION);
      if (part) scene.add(part, room());
      redraw();
    } catch (error) {
      fill(tally, failure(error, () => expand(node)));
    }
    stage.ariaBusy = null;
  }

  async function open() {
    await null; // the stage has a size only once it is on the page
    const limit = Math.round(room() * OPENING_SHARE);
    const parts = await Promise.all(
      partner ? [start, partner].map((end) => around(end, kind, 1, room() >> 1))
        : [around(start, kind, depthFrom(start), limit)],
    );
    if (parts.includes(null)) return empty("Not in the graph", "There is no such topic or user, or the user may not be profiled. ", h("a", { href: linkTo("graph", { show }) }, "See the overview"));
    for (const part of parts) scene.add(part, room());
    if (!scene.nodes.length) return empty("Nothing to draw yet", "Links come from a build of users' interests, posts or traits: ", h("code", "graphsvc run DIR"));
    redraw();
    picture.choose(parts.filter(() => start).map((part) => scene.find(part.nodes[0])));
    return picture.element;
  }

  // A topic's second step would only be reached when few care about it; a user's own interests are the point.
  const depthFrom = (node) => (node?.kind === "user" && show === "interests" ? 1 : 2);

  stage.load(open);
  panel.load(() => (partner ? pairPanel(user, other) : start ? nodePanel(start, show) : overviewPanel(modeFor(show, { kind: "topic" }))));
  new ResizeObserver(() => {
    if (drawnSize && stage.isConnected && String(drawnSize) !== String([stage.clientWidth, stage.clientHeight])) redraw();
  }).observe(stage);

  const linkIn = (mode) => linkTo("graph", { show: mode, ...(start && MODES[mode].holds.includes(start.kind) && { [start.kind]: start.id }) });
  return [
    heading("Graph", about,
      tabs("Kinds of link", Object.entries(MODES).map(([mode, { label }]) => [label, linkIn(mode), mode === show])),
      searchBox("Search topics and users", ["topic", "user"], (node) => go("graph", { show: modeFor(show, node), [node.kind]: node.id }))),
    h("div.explore",
      h("section.card.picture", { "aria-label": "Picture" }, h("div.stage", stage, tally), picture.legend),
      h("aside.card", { "aria-label": "Details" }, panel)),
  ];
}
