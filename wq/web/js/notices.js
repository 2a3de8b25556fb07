// Cards that float over any screen, and what screen readers are told.
import { h } from "./dom.js";

export const notices = document.getElementById("notices");
const spoken = document.getElementById("spoken");
const cards = new Map();

export function announce(text) {
  spoken.append(h("p", text));
  if (spoken.children.length > 5) spoken.firstChild.remove();
}

/** Replaces the card with the same `key`. It stays for `seconds`, or until it is withdrawn. */
export function offer(key, text, { picture, actions, seconds, tone = "offer" }) {
  withdraw(key);
  const card = h(`.notice.${tone}`, { tabindex: -1, role: "group", "aria-label": text },
    picture, h("p", text), actions && h(".row", actions),
    actions && seconds && h(".fuse", { "--time": `${seconds}s` }));
  cards.set(key, { card, timer: seconds && setTimeout(withdraw, seconds * 1000, key) });
  notices.append(card);
  announce(text);
  // The card takes the focus, not its button, so that a stray Enter accepts nothing.
  if (actions && !document.activeElement.matches("input, select")) card.focus();
}

export function withdraw(key) {
  const { card, timer } = cards.get(key) ?? {};
  clearTimeout(timer);
  cards.delete(key);
  if (card?.contains(document.activeElement)) document.querySelector("main h1")?.focus({ preventScroll: true });
  card?.remove();
}

export function withdrawAll(prefix = "") {
  for (const key of cards.keys()) if (key.startsWith(prefix)) withdraw(key);
}

export const tell = text => offer("news", text, { seconds: 4, tone: "news" });
export const complain = text => offer("news", text, { seconds: 7, tone: "problem" });

/** What the server has to say. It outlasts the start of a game. */
export const warn = text => offer("server", text, { seconds: 6, tone: "warning" });
