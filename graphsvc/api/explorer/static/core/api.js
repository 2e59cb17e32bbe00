// The one way to the server. Values travel as variables, never inside a query's text.

const STORED_AS = "graphsvc.key";
let keyNeeded = () => {};

/** Kept for this tab only. */
export const apiKey = {
  get: () => sessionStorage.getItem(STORED_AS),
  set: (key) => sessionStorage.setItem(STORED_AS, key),
  forget: () => sessionStorage.removeItem(STORED_AS),
};

/** The listener learns whether a key was sent and refused. */
export function onKeyNeeded(listener) {
  keyNeeded = listener;
}

const problem = (code, message) => Object.assign(new Error(message), { code });

/** The answer's data. Throws an Error with the server's `code` and message. */
export async function ask(query, variables = {}) {
  const key = apiKey.get();
  const response = await fetch("graphql", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ query, variables }),
  }).catch(() => {
    throw problem("UNREACHABLE", "The server did not answer. Check that graphsvc is still running.");
  });
  if (response.status === 401 && key === apiKey.get()) {
    apiKey.forget();
    keyNeeded(Boolean(key));
  }
  const { data, errors } = await response.json().catch(() => {
    throw problem("UNREACHABLE", `The server answered with HTTP status ${response.status} and no data.`);
  });
  if (errors) throw problem(errors[0].extensions?.code, errors[0].message);
  return data;
}

export const nodesOf = (connection) => connection.edges.map((edge) => edge.node);
