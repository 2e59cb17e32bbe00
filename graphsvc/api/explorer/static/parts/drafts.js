// Whom a post that is not yet published would reach.
import { ask } from "../core/api.js";
import { h } from "../core/dom.js";
import { percent, whole } from "../core/format.js";
import { slot } from "../core/states.js";
import { AUDIENCE, audienceProfile } from "./audience.js";
import { field, figure, form } from "./layout.js";
import { userLink } from "./person.js";

const ONE = `query Draft($first: String!, $brand: ID) {
  draftAudience(text: $first, brandId: $brand, interests: 8) { profile { ${AUDIENCE} } users(first: 8) { user { id name } } } }`;
const TWO = `query Drafts($first: String!, $second: String!, $brand: ID) {
  compareDrafts(firstText: $first, secondText: $second, brandId: $brand, interests: 8) { preferFirst sharedUsers contrast { ${AUDIENCE} } } }`;

async function oneDraft(variables) {
  const { profile, users } = (await ask(ONE, variables)).draftAudience;
  return [
    audienceProfile(profile, "Likely audience", "Everyone"),
    users.length > 0 && [h("h3", "Likeliest to like it"), h("p.chips", users.map(({ user }) => userLink(user)))],
  ];
}

async function twoDrafts(variables) {
  const { preferFirst, sharedUsers, contrast } = (await ask(TWO, variables)).compareDrafts;
  return [
    h("div.figures",
      figure(percent(preferFirst), "would prefer the draft"),
      figure(percent(1 - preferFirst), "would prefer the alternative"),
      figure(whole(sharedUsers), "are in both audiences")),
    audienceProfile(contrast, "The draft's audience", "The alternative's"),
  ];
}

export function draftBox(brand) {
  const result = slot();
  const submit = (data) => {
    const first = data.get("first"), second = data.get("second").trim();
    result.load(() => (second ? twoDrafts({ first, second, brand }) : oneDraft({ first, brand })));
  };
  const box = (name, props) => h("textarea", { name, rows: 3, dir: "auto", ...props });
  return [
    form(submit,
      h("div.columns",
        field("Draft", box("first", { required: true, placeholder: "What would you post?" })),
        field("Alternative", box("second", { placeholder: "Another wording, to compare" }), "optional")),
      h("button.primary", "Find its audience")),
    h("div.outcome", result),
  ];
}
