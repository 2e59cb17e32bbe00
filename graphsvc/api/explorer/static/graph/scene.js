// The part of the graph that is on show. It stays bounded: what was touched longest ago makes room.
import { ask } from "../core/api.js";

const STRONG_PER_NODE = 3;
const NEIGHBOURHOOD = `query Around($user: ID, $topic: ID, $kind: GraphKind!, $depth: Int!, $limit: Int!) {
  neighbourhood(userId: $user, topicId: $topic, kind: $kind, depth: $depth, limit: $limit) {
    nodes { key kind id label cluster { id label } } edges { source target weight } } }`;

/** Around `start` ({ kind, id }), or an overview without one. Null if the start may not be shown. */
export async function around(start, kind, depth, limit) {
  return (await ask(NEIGHBOURHOOD, { ...(start && { [start.kind]: start.id }), kind, depth, limit })).neighbourhood;
}

export class Scene {
  #nodes = new Map(); // by key, the most recently touched last
  #edges = new Map();

  get nodes() {
    return [...this.#nodes.values()];
  }

  /** Each as { a, b, weight, strong }. Drawing only each node's strongest keeps a dense graph readable. */
  get edges() {
    const taken = new Map();
    const take = (node) => taken.set(node, (taken.get(node) ?? 0) + 1).get(node) <= STRONG_PER_NODE;
    return [...this.#edges.values()].sort((x, y) => y.weight - x.weight).map(({ source, target, weight }) => {
      const a = this.#nodes.get(source), b = this.#nodes.get(target);
      return { a, b, weight, strong: [a, b].map(take).includes(true) };
    });
  }

  find({ kind, id }) {
    return this.nodes.find((node) => node.kind === kind && node.id === id);
  }

  add({ nodes, edges }, capacity) {
    for (const node of nodes) {
      const known = this.#nodes.get(node.key);
      this.#nodes.delete(node.key);
      this.#nodes.set(node.key, known ?? node);
    }
    for (const edge of edges) this.#edges.set(JSON.stringify([edge.source, edge.target].sort()), edge);
    for (const key of [...this.#nodes.keys()].slice(0, -capacity)) this.#nodes.delete(key);
    for (const [key, { source, target }] of this.#edges) {
      if (!this.#nodes.has(source) || !this.#nodes.has(target)) this.#edges.delete(key);
    }
  }
}
