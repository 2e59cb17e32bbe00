// A post, wherever one is quoted.
import { h } from "../core/dom.js";
import { day, nameOf } from "../core/format.js";
import { linkTo } from "../core/route.js";

export const POST = "id text url createdAt brand { id name }";

/** A loaded address could run a script, so only web addresses become links. */
const source = (url) => /^https?:\/\//i.test(url ?? "") && h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, "Source");

export const postText = (post) => h("p.text", { dir: "auto", title: post.text?.length > 200 && post.text }, post.text || `Post ${post.id}, with no text`);

export const byline = (post, ...more) =>
  h("p.byline",
    post.brand && h("a.brand", { href: linkTo("brand", { id: post.brand.id }) }, nameOf(post.brand)),
    post.createdAt && h("span", day(post.createdAt)),
    source(post.url),
    more);

export const quotation = (post) => h("blockquote", postText(post), byline(post));
