// Makes a field of many controls one tab stop, crossed with the arrow keys.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SIDEWAYS_COST = 3;

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** `rest(item)` makes an item the tab stop; call it whenever the items change. */
export function roving(container, selector) {
  const items = () => [...container.querySelectorAll(selector)];
  const rest = (chosen) => items().forEach((item) => (item.tabIndex = item === chosen ? 0 : -1));

  container.addEventListener("keydown", (event) => {
    if (!DIRECTIONS[event.key] || event.altKey || !event.target.matches(selector)) return;
    event.preventDefault();
    const [dx, dy] = DIRECTIONS[event.key], [fromX, fromY] = centre(event.target);
    const ahead = items().map((item) => {
      const [x, y] = centre(item);
      const forward = (x - fromX) * dx + (y - fromY) * dy;
      return { item, forward, cost: forward + SIDEWAYS_COST * Math.abs((x - fromX) * dy + (y - fromY) * dx) };
    }).filter(({ forward }) => forward > 1);
    const next = ahead.sort((a, b) => a.cost - b.cost)[0]?.item;
    if (!next) return;
    rest(next);
    next.focus();
  });
  return { rest };
}
