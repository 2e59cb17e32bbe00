// Numbers and names as people read them.

export const whole = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${whole(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.01 ? 1 : 0)}%`;
export const times = (lift) => `${lift.toFixed(lift < 10 ? 2 : 0)}×`;
const SIGNED = new Intl.NumberFormat("en", { signDisplay: "exceptZero", minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const signed = (value) => SIGNED.format(value).replace("-", "−");
export const day = (iso) => new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium" });
export const moment = (iso) => new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const nameOf = (thing) => thing.name || thing.id;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

const AXES = {
  mbti_e: ["Extravert", "Introvert"],
  mbti_n: ["Intuitive", "Sensing"],
  mbti_t: ["Thinking", "Feeling"],
  mbti_j: ["Judging", "Perceiving"],
};

/** The names of an MBTI axis's high and low ends; undefined for a Big Five trait. */
export const polesOf = (trait) => AXES[trait];
export const traitName = (trait) => (polesOf(trait) ? `${polesOf(trait)[0]} (MBTI)` : capital(trait));
