// A ranked feed with its reasons.
import { h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { empty } from "../core/states.js";
import { byline, POST, postText } from "./post.js";

export const FEED = `strategy pageInfo { hasNextPage } edges { node { ${POST} } reasons { text share } }`;
const STRATEGIES = {
  PERSONALISED: ["Personalised", "from likes and posts"],
  PROFILE: ["By profile", "from a profile, interests or words"],
  POPULAR: ["Popular", "nothing is known that would personalise it"],
  NON_PERSONAL: ["Not personal", "this person may not be profiled"],
};

function movement(rank, earlier) {
  if (earlier < 0) return h("span.tag.good", "New");
  return earlier !== rank && h(earlier > rank ? "span.tag.good" : "span.tag", `${earlier > rank ? "Up" : "Down"} ${Math.abs(earlier - rank)}`);
}

/** `action(post, rank)` gives a post's button. `before` holds the ids of the last feed, to show what moved. */
export function feedList(feed, { action, before } = {}) {
  if (!feed.edges.length) return empty("Nothing to recommend", "There are no posts that they have not already liked, written or dismissed.");
  const [strategy, meaning] = STRATEGIES[feed.strategy];
  const reason = ({ text, share }) =>
    h("li", h("b", { title: "This reason's share of what lifted the post" }, percent(share)), h("span", text));
  const item = ({ node, reasons }, rank) =>
    h("li", { "data-post": node.id },
      h("span.rank", rank + 1),
      h("div", byline(node, before && movement(rank, before.indexOf(node.id))), postText(node), h("ul.reasons", reasons.map(reason))),
      action?.(node, rank));
  return [h("p.strategy", h("span.tag.accent", strategy), " ", meaning), h("ol.feed", feed.edges.map(item))];
}
