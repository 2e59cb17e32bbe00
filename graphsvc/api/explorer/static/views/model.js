// The version being served, its scores, and what the data holds and lacks.
import { ask } from "../core/api.js";
import { h } from "../core/dom.js";
import { moment, percent, times, whole } from "../core/format.js";
import { empty, loaded } from "../core/states.js";
import { bar, barChart, barRow, card, figure, heading, notes } from "../parts/layout.js";

const VERSION = "version model createdAt notes scores { model ndcg }";
const MODELS = {
  blend: "all signals together",
  graph: "graph neural network",
  persic: "personality and content",
  ease: "likes in common",
  content: "similar text",
  popular: "the same for everyone",
};
const TOTALS = { users: "users", brands: "brands", candidates: "posts to recommend", authoredPosts: "posts by users", likes: "likes", topics: "topics", clusters: "topic clusters" };
const SHARES = [
  ["Users with an age", "usersWithAge", "users"],
  ["Users with a gender", "usersWithGender", "users"],
  ["Users with supplied traits", "usersWithTraits", "users"],
  ["Users not profiled", "usersNotProfiled", "users"],
  ["Posts with text", "candidatesWithText", "candidates"],
  ["Posts with an image", "candidatesWithImage", "candidates"],
  ["Posts with a time", "candidatesWithTime", "candidates"],
];

const scoreOf = ({ scores }, model) => scores.find((score) => score.model === model)?.ndcg;

function scoreChart(served) {
  if (!served.scores.length) return empty("Not scored", "Only a build of the blend, on enough likes, is scored. ", h("code", "graphsvc evaluate"), " scores any model.");
  const best = Math.max(...served.scores.map((score) => score.ndcg)) || 1;
  return barChart(served.scores.map(({ model, ndcg }) => {
    const serving = model === served.model;
    const row = barRow([model, " ", serving && h("span.tag.accent", "Serving")], MODELS[model], bar(ndcg / best), ndcg.toFixed(3));
    row.classList.toggle("soft", !serving);
    return row;
  }));
}

function versionTable(versions, served) {
  const row = (kept) =>
    h("tr", h("td", kept.version, h("small", moment(kept.createdAt), " ", kept.version === served.version && h("span.tag.accent", "Serving"))),
      h("td", kept.model), h("td", scoreOf(kept, kept.model)?.toFixed(3) ?? "–"));
  const titles = ["Version", "Ranker", "nDCG@10"].map((title) => h("th", { scope: "col" }, title));
  return h("div.scroll", h("table.plain", h("thead", h("tr", titles)), h("tbody", versions.map(row))));
}

async function model() {
  const { served, versions } = (await ask(`query Model { status { served { ${VERSION} } versions { ${VERSION} } } }`)).status;
  if (!served) return card("Being served", null, empty("Nothing is built yet", "Feeds show popular posts until you run ", h("code", "graphsvc build"), "."));
  const gain = scoreOf(served, served.model) / scoreOf(served, "popular");
  return h("div.stack",
    card("Being served", `Version ${served.version}, built ${moment(served.createdAt)}.`,
      h("div.figures", figure(served.model, "ranker"), Number.isFinite(gain) && figure(times(gain), "the score of popular posts")),
      h("h3", "Against the baselines"),
      h("p.quiet", "nDCG@10: how near the top of a feed the likes that were held back appear. Higher is better."),
      scoreChart(served),
      served.notes.length > 0 && [h("h3", "Notes from the build"), notes(served.notes)]),
    card("Kept versions", null, versionTable(versions, served)));
}

async function holdings() {
  const fields = [...Object.keys(TOTALS), ...SHARES.map(([, part]) => part)].join(" ");
  const { data } = (await ask(`query Holdings { status { data { ${fields} lacks } } }`)).status;
  const share = ([label, part, all]) => {
    const fraction = data[part] / (data[all] || 1);
    return barRow(label, `${whole(data[part])} of ${whole(data[all])}`, bar(fraction), percent(fraction));
  };
  return h("div.stack",
    card("What the data holds", null,
      h("div.figures", Object.entries(TOTALS).map(([name, label]) => figure(whole(data[name]), label))), barChart(SHARES.map(share))),
    card("What it lacks", null, notes(data.lacks) || h("p.quiet", "Nothing: every kind of data that graphsvc uses is there.")));
}

export const modelView = () => [
  heading("Model", "What is being served, how good it is, and what it had to learn from."),
  h("div.split", loaded(model), loaded(holdings)),
];
