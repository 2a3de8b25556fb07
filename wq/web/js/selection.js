// Choosing a game's words, for duels and typing rooms alike.
import { menu } from "./forms.js";
import { language, term } from "./i18n.js";
import { request } from "./socket.js";
import { state } from "./state.js";

export async function loadTopics() {
  state.topics = (await request("topics")).topics.map(topic => topic.name);
}

/** `choose` gets {level} or {topic}, where null is any. */
export function selectionMenus({ level, topic }, choose) {
  const name = value => term(value ?? "any");
  const topics = state.topics.toSorted((one, other) => name(one).localeCompare(name(other), language));
  return [
    menu("level", [null, ...state.choices["challenge.level"]], level, level => choose({ level }), name),
    topics.length > 0 && menu("topic", [null, ...topics], topic, topic => choose({ topic }), name),
  ];
}

export const describe = ({ level, topic }) => [level, topic].filter(Boolean).map(term).join(", ");
