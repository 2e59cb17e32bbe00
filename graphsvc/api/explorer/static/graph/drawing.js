// Draws a scene as SVG, with a legend.
import { fill, h, svg } from "../core/dom.js";
import { shortened } from "../core/format.js";
import { roving } from "../core/roving.js";
import { arrange, NODE_HEIGHT } from "./layout.js";

const PALETTE = ["#2f7ed8", "#e8833a", "#2aa876", "#d6537f", "#8a63d2", "#d4a514", "#1aa5b8", "#c8483c", "#7fa62b", "#a9714b", "#c969c9", "#4b56c0"];
const LABEL_LETTERS = 24, LEGEND_CLUSTERS = 8, GLIDE_MS = 350;
const ruler = document.createElement("canvas").getContext("2d");

/** `element` is the picture and `legend` its key; `activate(node)` is called on a click or Enter. */
export function drawing(scene, activate) {
  const lines = svg("g.edges"), marks = svg("g");
  const element = svg("svg.network", { role: "group", "aria-label": "Graph. Arrow keys move between nodes; Enter expands one." }, lines, marks);
  const legend = h("p.legend");
  const keys = roving(element, ".node");
  const colours = new Map();
  let edges = [], chosen = [], frame;

  function colourOf({ kind, cluster }) {
    if (!cluster) return kind === "user" ? "var(--person)" : "var(--loose)";
    if (!colours.has(cluster.id)) colours.set(cluster.id, freeColour(cluster.id));
    return colours.get(cluster.id);
  }

  /** A cluster keeps its colour from page to page, unless another in the picture has taken it. */
  function freeColour(id) {
    const usual = (id.replace(/\D/g, "") - 1) % PALETTE.length; // c1, c2 and so on get the most distinct colours
    const taken = new Set(colours.values());
    return [...PALETTE.slice(usual), ...PALETTE].find((colour) => !taken.has(colour)) ?? `hsl(${colours.size * 137.5} 40% 62%)`;
  }

  function markOf(node) {
    const label = shortened(node.label, LABEL_LETTERS);
    ruler.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
    node.width = Math.max(30, ruler.measureText(label).width + 8);
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      activate(node);
    };
    const look = () => highlight(node), leave = () => highlight(null);
    return svg(`g.node.${node.kind}`, {
      role: "button", "aria-label": `${node.kind} ${node.label}`, style: { "--colour": colourOf(node) },
      onclick: () => activate(node), onkeydown, onpointerenter: look, onpointerleave: leave, onfocus: look, onblur: leave,
    },
      svg("title", node.cluster ? `${node.label}\nCluster: ${node.cluster.label}` : node.label),
      svg("rect.target", { x: -node.width / 2, y: -13, width: node.width, height: NODE_HEIGHT }),
      node.kind === "user" ? svg("rect.shape", { x: -6.5, y: -6.5, width: 13, height: 13, rx: 3 }) : svg("circle.shape", { r: 8 }),
      svg("text", { y: 23 }, label));
  }

  function highlight(hovered) {
    const near = new Set([hovered]);
    for (const { a, b, line } of edges) {
      const touched = a === hovered || b === hovered;
      if (touched) near.add(a).add(b);
      line.classList.toggle("lit", hovered ? touched : chosen.includes(a) || chosen.includes(b));
    }
    for (const node of scene.nodes) node.mark.classList.toggle("dim", Boolean(hovered) && !near.has(node));
  }

  function glide(nodes) {
    const from = nodes.map((node) => node.at ?? [node.x, node.y]);
    const still = nodes.every((node) => !node.at) || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const began = performance.now();
    cancelAnimationFrame(frame);
    (function step() {
      const done = still ? 1 : 1 - (1 - Math.min(1, (performance.now() - began) / GLIDE_MS)) ** 3;
      nodes.forEach((node, index) => {
        node.at = [node.x, node.y].map((end, axis) => from[index][axis] + (end - from[index][axis]) * done);
        node.mark.setAttribute("transform", `translate(${node.at})`);
      });
      for (const { a, b, line } of edges) line.setAttribute("d", `M${a.at}L${b.at}`);
      if (done < 1) frame = requestAnimationFrame(step);
    })();
  }

  function drawLegend(nodes) {
    const clusters = [...Map.groupBy(nodes.filter((node) => node.cluster), (node) => node.cluster.id).values()].sort((a, b) => b.length - a.length);
    const entry = (node, label) => h("span", { title: label }, h(`i.swatch.${node.kind}`, { style: { background: colourOf(node) } }), shortened(label, 32));
    const user = nodes.find((node) => node.kind === "user"), loose = nodes.find((node) => node.kind === "topic" && !node.cluster);
    fill(legend,
      user && entry(user, "User"),
      clusters.slice(0, LEGEND_CLUSTERS).map(([node]) => entry(node, node.cluster.label)),
      loose && entry(loose, "Topic in no cluster"),
      clusters.length > LEGEND_CLUSTERS && h("span", `and ${clusters.length - LEGEND_CLUSTERS} more`));
  }

  /** Marks these nodes as the chosen ones. */
  function choose(nodes) {
    chosen = nodes;
    for (const node of scene.nodes) node.mark.ariaPressed = String(nodes.includes(node));
    keys.rest((nodes[0] ?? scene.nodes[0]).mark);
    highlight(null);
  }

  function draw(width, height) {
    const nodes = scene.nodes;
    const kept = new Set(nodes.map((node) => (node.mark ??= marks.appendChild(markOf(node)))));
    for (const mark of [...marks.children]) if (!kept.has(mark)) mark.remove();
    edges = scene.edges.map((edge) => ({ ...edge, line: svg(edge.strong ? "path" : "path.weak", { style: { "--weight": Math.min(1, edge.weight) } }) }));
    fill(lines, edges.map((edge) => edge.line));
    element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    arrange(nodes, edges.filter((edge) => edge.strong), width, height);
    glide(nodes);
    drawLegend(nodes);
    choose(chosen.filter((node) => kept.has(node.mark)));
  }

  return { element, legend, draw, choose };
}
