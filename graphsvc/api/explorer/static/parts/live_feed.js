// A user's feed and latest likes, redrawn after each like.
import { ask, nodesOf } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, shortened } from "../core/format.js";
import { empty, failure, slot } from "../core/states.js";
import { FEED, feedList } from "./feed.js";
import { card } from "./layout.js";
import { POST, quotation } from "./post.js";

const PAGE = 10, LONGEST = 100;
const READ = `query Feed($id: ID!, $first: Int!) { recommendations(userId: $id, first: $first) { ${FEED} } }`;
const LIKES = `query Likes($id: ID!) { user(id: $id) { likeCount likes(first: 5) { edges { node { ${POST} } } } } }`;

export function liveFeed(id) {
  const feed = slot(), likes = slot(), news = h("div.news", { role: "status" });
  let first = PAGE, shown = [], saving = false;

  // The second click of a double click would land on the post that has moved up.
  const button = (label, act) => h("button", { onclick: (event) => event.detail < 2 && act() }, label);

  async function drawFeed(before) {
    const page = (await ask(READ, { id, first })).recommendations;
    shown = nodesOf(page).map((post) => post.id);
    const action = (post, rank) => button("Like", () => change("like", post, rank));
    const more = page.pageInfo.hasNextPage && first < LONGEST && h("button.wide", { onclick: showMore }, "Show more");
    return [feedList(page, { action, before }), more];
  }

  async function drawLikes() {
    const { user } = await ask(LIKES, { id });
    if (!user?.likeCount) return empty("No likes yet", "Like a post in the feed to begin.");
    const row = (post) => h("li", quotation(post), button("Unlike", () => change("unlike", post, 0)));
    return [h("ul.liked", nodesOf(user.likes).map(row)), h("p.quiet.total", `${count(user.likeCount, "like")} in all`)];
  }

  // The pressed button is gone after a redraw, so the keyboard moves to the one in its place.
  const focusAt = (rank) => feed.querySelectorAll(".feed button")[Math.min(rank, shown.length - 1)]?.focus({ preventScroll: true });

  async function showMore() {
    first += PAGE;
    await feed.load(drawFeed, { keep: true });
    focusAt(first - PAGE);
  }

  async function change(verb, post, rank) {
    if (saving) return;
    saving = true;
    feed.ariaBusy = "true";
    try {
      await ask(`mutation Feedback($id: ID!, $post: ID!) { ${verb}(userId: $id, postId: $post) { changed } }`, { id, post: post.id });
      const before = shown;
      await Promise.all([feed.load(() => drawFeed(before), { keep: true }), likes.load(drawLikes, { keep: true })]);
      const undo = () => change(verb === "like" ? "unlike" : "like", post, rank);
      fill(news, h("p", h("span", `${verb === "like" ? "Liked" : "Unliked"} “${shortened(post.text || post.id, 60)}”`), button("Undo", undo)));
      focusAt(rank);
    } catch (error) {
      fill(news, failure(error));
    } finally {
      saving = false;
      feed.ariaBusy = null;
    }
  }

  feed.load(drawFeed);
  likes.load(drawLikes);
  return [
    card("Live feed", "What they would be shown now, and why. A like here is stored as theirs.", feed, news),
    card("Latest likes", null, likes),
  ];
}
