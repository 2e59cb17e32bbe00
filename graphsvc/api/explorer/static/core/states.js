// What a part of the page shows while it loads, when it has nothing and when it fails.
import { fill, h } from "./dom.js";

export const empty = (title, ...advice) => h("div.state", h("strong", title), advice.length > 0 && h("p", advice));

const loading = () => h("div.loading", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

export function failure(error, retry) {
  if (!error.code) console.error(error); // a fault of the page, not an answer of the server
  if (error.code === "NOT_BUILT") return empty("This needs a build", "Run ", h("code", "graphsvc build"), ", then reload.");
  const title = error.code === "BAD_INPUT" ? "Check what you entered" : "That did not work";
  const again = retry && error.code !== "BAD_INPUT" && h("button", { type: "button", onclick: retry }, "Try again");
  return h("div.state.failed", { role: "alert" }, h("strong", title), h("p", error.message), again);
}

/** An element whose `load(draw)` shows what the async `draw` returns. Only the latest load counts. */
export function slot(...initial) {
  const element = h("div.slot", initial);
  let latest = 0;
  element.load = async (draw, { keep = false } = {}) => {
    const turn = ++latest;
    element.ariaBusy = "true";
    if (!keep) fill(element, loading());
    const content = await draw().catch((error) => failure(error, () => element.load(draw)));
    if (turn !== latest) return;
    fill(element, content);
    element.ariaBusy = null;
  };
  return element;
}

export function loaded(draw) {
  const element = slot();
  element.load(draw);
  return element;
}
