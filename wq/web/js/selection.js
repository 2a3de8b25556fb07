// Choosing a game's words, for duels, practice and typing rooms alike.
import { on } from "./bus.js";
import { region } from "./dom.js";
import { menu } from "./forms.js";
import { capital, language, languageName, t, term } from "./i18n.js";
import { request } from "./socket.js";
import { state } from "./state.js";

const ANY = { level: null, topic: null, list: null };

/** For the next duel or practice. */
export const selection = { ...ANY, reverse: false };
on("logged_out", () => Object.assign(selection, ANY, { reverse: false }));

export async function loadWordChoices() {
  const [{ topics }, { lists }] = await Promise.all([request("topics"), request("lists")]);
  Object.assign(state, { topics: topics.map(topic => topic.name), lists });
  if (!listWith(selection.list)) selection.list = null;
}

const listWith = id => state.lists.find(list => list.id === id);
const listName = id => id.split("/").pop();

/** `choose` gets what changed, where null is any. */
export function selectionMenus({ level, topic, list }, choose) {
  const name = value => term(value ?? "any");
  const { levels, topics } = listWith(list) ?? { levels: state.choices["challenge.level"], topics: state.topics };
  const sorted = topics.toSorted((one, other) => name(one).localeCompare(name(other), language));
  return [
    state.lists.length > 0 && menu("list", [null, ...state.lists.map(each => each.id)], list,
      list => choose({ ...ANY, list }), id => (id ? listName(id) : t("usual_words"))),
    levels.length > 0 && menu("level", [null, ...levels], level, level => choose({ level }), name),
    topics.length > 0 && menu("topic", [null, ...sorted], topic, topic => choose({ topic }), name),
  ];
}

function direction(reverse) {
  const names = (listWith(selection.list)?.languages ?? ["it", "en"]).map(code => capital(languageName(code)));
  return (reverse ? names.reverse() : names).join(" → ");
}

/** The menus for `selection`. */
export function wordChooser(view) {
  const refresh = () => menus.update(selection, state.topics, state.lists);
  const choose = change => (Object.assign(selection, change), refresh());
  const menus = region(".chooser", () => [selectionMenus(selection, choose),
    menu("reverse", [false, true], selection.reverse, reverse => choose({ reverse }), direction, t("direction"))]);
  view.load(() => loadWordChoices().then(refresh));
  refresh();
  return menus;
}

export const describe = ({ level, topic, list, reverse }) =>
  [list && listName(list), level && term(level), topic && term(topic), reverse && t("argument.reverse")]
    .filter(Boolean).join(", ");
