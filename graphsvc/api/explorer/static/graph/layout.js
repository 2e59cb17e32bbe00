// Places nodes in a box: springs give the shape, then labels are pushed apart. The same input gives the same picture.

const STEPS = 220, UNTANGLE_STEPS = 60, SPOTS_TRIED = 4000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const GRAVITY = 0.9;
export const NODE_HEIGHT = 40;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

function eachPair(nodes, visit) {
  for (let i = 0; i < nodes.length; i++) for (let j = 0; j < i; j++) visit(nodes[i], nodes[j]);
}

/** Fruchterman and Reingold's forces, on `u` and `v` in units of an ideal edge. Repulsion fades with distance. */
function relax(nodes, edges, aspect, heat) {
  for (let step = 0; step < STEPS; step++) {
    for (const node of nodes) {
      node.du = (-GRAVITY * node.u) / aspect / 4;
      node.dv = (-GRAVITY * node.v * aspect) / 4;
    }
    const push = (a, b, force) => {
      const du = (a.u - b.u) * force, dv = (a.v - b.v) * force;
      a.du += du; a.dv += dv; b.du -= du; b.dv -= dv;
    };
    const distance = (a, b) => Math.sqrt((a.u - b.u) ** 2 + (a.v - b.v) ** 2) + 0.01;
    eachPair(nodes, (a, b) => {
      const apart = distance(a, b);
      push(a, b, 1 / (apart * apart * (1 + apart / 2)));
    });
    for (const { a, b } of edges) push(a, b, -0.5);
    const reach = heat * (1 - step / STEPS);
    for (const node of nodes) {
      const scale = Math.min(0.3, reach / (Math.hypot(node.du, node.dv) || 1));
      node.u += node.du * scale;
      node.v += node.dv * scale;
    }
  }
}

function fit(nodes, from, to, size, margin) {
  const values = nodes.map((node) => node[from]);
  const low = Math.min(...values), high = Math.max(...values);
  const scale = Math.min(170, (size - 2 * margin) / (high - low || 1));
  for (const node of nodes) node[to] = size / 2 + (node[from] - (low + high) / 2) * scale;
}

/** How far two nodes' boxes reach into each other, across and down. */
const overlap = (a, b) => [(a.width + b.width) / 2 - Math.abs(a.x - b.x), NODE_HEIGHT - Math.abs(a.y - b.y)];

function keepInside(node, width, height) {
  node.x = clamp(node.x, node.width / 2 + 4, width - node.width / 2 - 4);
  node.y = clamp(node.y, 18, height - 30);
}

function untangle(nodes, width, height) {
  for (let step = 0; step < UNTANGLE_STEPS; step++) {
    eachPair(nodes, (a, b) => {
      const [overX, overY] = overlap(a, b);
      if (overX <= 0 || overY <= 0) return;
      const [axis, over] = overX < overY ? ["x", overX] : ["y", overY];
      const shift = (a[axis] < b[axis] ? -0.55 : 0.55) * over;
      a[axis] += shift;
      b[axis] -= shift;
    });
    for (const node of nodes) keepInside(node, width, height);
  }
}

/** Pushing jams in a crowd, so a node that still overlaps an earlier one spirals out to the nearest free spot. */
function vacate(nodes, width, height) {
  nodes.forEach((node, index) => {
    const earlier = nodes.slice(0, index);
    for (let turn = 0; turn < SPOTS_TRIED; turn++) {
      const radius = 7 * Math.sqrt(turn), angle = turn * GOLDEN_ANGLE;
      const spot = { width: node.width, x: node.x + radius * Math.cos(angle), y: node.y + radius * Math.sin(angle) };
      keepInside(spot, width, height);
      if (earlier.every((other) => Math.min(...overlap(spot, other)) < 1)) return void Object.assign(node, spot);
    }
  });
}

/** Sets `x` and `y` on nodes that have a `width`. Nodes that were placed before move little. */
export function arrange(nodes, edges, width, height) {
  const placed = new Set(nodes.filter((node) => node.u != null));
  nodes.forEach((node, index) => {
    if (placed.has(node)) return;
    const anchor = edges.map(({ a, b }) => (a === node ? b : b === node ? a : null)).find((other) => other?.u != null);
    const radius = anchor ? 0.6 : Math.sqrt(2 * index);
    node.u = (anchor?.u ?? 0) + radius * Math.cos(index * GOLDEN_ANGLE);
    node.v = (anchor?.v ?? 0) + radius * Math.sin(index * GOLDEN_ANGLE);
  });
  relax(nodes, edges, Math.sqrt(width / height), placed.size ? 0.08 : 1);
  fit(nodes, "u", "x", width, Math.min(70, width / 8));
  fit(nodes, "v", "y", height, 44);
  untangle(nodes, width, height);
  vacate(nodes, width, height);
}
