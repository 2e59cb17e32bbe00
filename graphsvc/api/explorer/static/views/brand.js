// A brand's audience, what each trait responds to, and drafts.
import { ask } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, dotted, nameOf } from "../core/format.js";
import { go, linkTo } from "../core/route.js";
import { empty, loaded } from "../core/states.js";
import { AUDIENCE, audienceProfile } from "../parts/audience.js";
import { draftBox } from "../parts/drafts.js";
import { heatMap } from "../parts/heatmap.js";
import { card, heading } from "../parts/layout.js";
import { searchBox } from "../parts/search.js";
import { tiles } from "../parts/tiles.js";

const BRAND = "id name industry postCount";
const factsOf = (brand) => dotted(brand.industry, count(brand.postCount, "post"));
const search = () => searchBox("Search brands", ["brand"], ({ id }) => go("brand", { id }));
const missing = (id) => empty("No such brand", `No brand has the id “${id}”.`);

const studies = (id) => [
  card("What each trait responds to", `In ${id ? "this brand's" : "all"} posts.`, loaded(() => heatMap(id))),
  card("Try a draft", "The model's guess at whom it would reach. Nothing is published or stored.", draftBox(id)),
];

async function someBrands() {
  const { brands } = await ask(`query Brands { brands(first: 24) { pageInfo { hasNextPage } edges { node { ${BRAND} } } } }`);
  if (!brands.edges.length) return empty("No brands yet", "Give posts a brand_id, and each brand gets an audience profile.");
  return tiles("brand", brands, factsOf);
}

async function audience(id, against) {
  const { brand } = await ask(
    `query Audience($id: ID!, $against: ID) { brand(id: $id) { id name audience(competitorId: $against, interests: 9) { ${AUDIENCE} } } }`,
    { id, against: against?.id },
  );
  return audienceProfile(brand.audience, nameOf(brand), against ? nameOf(against) : "Everyone");
}

async function oneBrand(id, against) {
  const read = async (wanted) => (await ask(`query Brand($id: ID!) { brand(id: $id) { ${BRAND} } }`, { id: wanted })).brand;
  const [brand, rival] = await Promise.all([read(id), against && read(against)]);
  if (!brand) return [heading("Brand", null, search()), missing(id)];
  const baseline = h("div.tools",
    against && h("a.button", { href: linkTo("brand", { id }) }, "Compare with everyone"),
    searchBox("Compare with a competitor", ["brand"], (other) => go("brand", { id, against: other.id })));
  return [
    heading(nameOf(brand), factsOf(brand), search()),
    h("div.stack",
      card("Audience", "Those who liked one of its posts.", baseline, against && !rival ? missing(against) : loaded(() => audience(id, rival))),
      studies(id)),
  ];
}

export const brandView = ({ id, against }) =>
  id
    ? loaded(() => oneBrand(id, against))
    : [heading("Brands", "Pick one to see who likes it, and why.", search()), h("div.stack", loaded(someBrands), studies())];
