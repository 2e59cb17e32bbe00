// An audience against its baseline.
import { h } from "../core/dom.js";
import { capital, count, percent, signed, times, traitName } from "../core/format.js";
import { empty } from "../core/states.js";
import { bar, barChart, barRow, notes } from "./layout.js";

const SEGMENT = "label users share baselineShare lift low high significant";
export const AUDIENCE = `size baselineSize notes ages { ${SEGMENT} } genders { ${SEGMENT} } interests { ${SEGMENT} }
  traits { trait users inferredUsers mean baselineMean difference low high significant }`;

function effect(text, interval, up, significant) {
  const tone = significant ? (up ? ".up" : ".down") : "";
  return [h(`span${tone}`, significant && (up ? "▲ " : "▼ "), text), h("small", interval)];
}

const traitRows = (gaps) =>
  gaps.map((gap) =>
    barRow(
      traitName(gap.trait),
      `${gap.mean.toFixed(2)} against ${gap.baselineMean.toFixed(2)}${gap.inferredUsers ? `, ${percent(gap.inferredUsers / gap.users)} inferred` : ""}`,
      bar(gap.mean, gap.baselineMean),
      effect(signed(gap.difference), `${signed(gap.low)} to ${signed(gap.high)}`, gap.difference > 0, gap.significant),
    ));

function segmentRows(segments, named = String) {
  const most = 1.05 * Math.max(...segments.flatMap((segment) => [segment.share, segment.baselineShare ?? 0]));
  return segments.map(({ label, share, baselineShare, lift, low, high, significant }) =>
    barRow(
      named(label),
      `${percent(share)} against ${baselineShare == null ? "too few to show" : percent(baselineShare)}`,
      bar(share / most, baselineShare == null ? null : baselineShare / most),
      effect(times(lift), `${times(low)} to ${times(high)}`, lift > 1, significant),
    ));
}

/** `ours` and `theirs` name the audience and its baseline. */
export function audienceProfile(profile, ours, theirs) {
  if (profile.size == null) return empty("Too few people to show", profile.notes.join(" "));
  const column = (...groups) => {
    const filled = groups.filter(([, rows]) => rows.length);
    return filled.length > 0 && h("div", filled.map(([title, rows]) => [h("h3", title), barChart(rows)]));
  };
  const sized = (name, size) => `${name} (${size == null ? "too few to show" : count(size, "user")})`;
  return [
    h("p.legend",
      h("span", h("i.swatch"), sized(ours, profile.size)),
      h("span", h("i.tick"), sized(theirs, profile.baselineSize)),
      h("span", "▲ ▼ significant, with the 95% interval beneath")),
    h("div.columns.effects",
      column(["Distinctive interests", segmentRows(profile.interests)]),
      column(["Personality", traitRows(profile.traits)]),
      column(["Age", segmentRows(profile.ages)], ["Gender", segmentRows(profile.genders, capital)])),
    notes(profile.notes),
  ];
}
