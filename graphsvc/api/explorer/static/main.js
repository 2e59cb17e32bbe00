// Draws the view that the address names.
import { apiKey, onKeyNeeded } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { currentRoute, linkTo } from "./core/route.js";
import { empty } from "./core/states.js";
import { brandView } from "./views/brand.js";
import { graphView } from "./views/graph.js";
import { keyView } from "./views/key.js";
import { modelView } from "./views/model.js";
import { newcomerView } from "./views/newcomer.js";
import { userView } from "./views/user.js";

const VIEWS = { graph: graphView, user: userView, newcomer: newcomerView, brand: brandView, model: modelView };
const main = document.querySelector("main");
const lock = document.querySelector("#lock");

function draw() {
  const { view, params } = currentRoute();
  lock.hidden = !apiKey.get();
  document.title = "graphsvc";
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === linkTo(view) ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · graphsvc`;
  }
  const missing = () => empty("There is no such page", h("a", { href: linkTo("graph") }, "Open the graph"));
  fill(main, Object.hasOwn(VIEWS, view) ? VIEWS[view](params) : missing());
}

onKeyNeeded((refused) => {
  if (main.querySelector(".key")) return;
  lock.hidden = true;
  fill(main, keyView(refused, draw));
  main.querySelector("input").focus();
});
lock.addEventListener("click", () => {
  apiKey.forget();
  draw();
});
addEventListener("hashchange", () => {
  draw();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
draw();
