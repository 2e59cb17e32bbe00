// Asks for the API key.
import { apiKey } from "../core/api.js";
import { h } from "../core/dom.js";
import { card, field, form } from "../parts/layout.js";

export function keyView(refused, proceed) {
  const submit = (data) => {
    apiKey.set(data.get("key").trim());
    proceed();
  };
  const input = h("input", {
    name: "key", type: "password", required: true, autocomplete: "off",
    pattern: "[ -~]+", title: "A key has only ASCII letters, digits and punctuation.", // as a header must
  });
  return h("div.key",
    card("This server needs its API key", "It is the server's GRAPHSVC_API_KEY, and is kept only until you close this tab.",
      form(submit, field("API key", input), refused && h("p.down", { role: "alert" }, "That key was not accepted."), h("button.primary", "Continue"))));
}
