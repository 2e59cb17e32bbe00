// Addresses such as #/user?id=u1. A fragment keeps ids out of the logs of servers and proxies.

export function currentRoute() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { view: view || "graph", params: Object.fromEntries(new URLSearchParams(query)) };
}

export function linkTo(view, params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value != null)));
  return `#/${view}${query && "?"}${query}`;
}

export function go(view, params) {
  location.hash = linkTo(view, params);
}
