// The first few users or brands, as a way in.
import { nodesOf } from "../core/api.js";
import { h } from "../core/dom.js";
import { nameOf } from "../core/format.js";
import { linkTo } from "../core/route.js";

export function tiles(view, connection, factsOf) {
  const tile = (thing) => h("a", { href: linkTo(view, { id: thing.id }) }, h("strong", nameOf(thing)), h("small", factsOf(thing)));
  return [h("div.tiles", nodesOf(connection).map(tile)), connection.pageInfo.hasNextPage && h("p.quiet.total", "Search to find the others.")];
}
