import { h, region } from "../dom.js";
import { switcher } from "../forms.js";
import { t } from "../i18n.js";
import { shareBox } from "../links.js";
import { challenge, quick } from "../offers.js";
import { button, link, list, picture, tiles, who } from "../parts.js";
import { go } from "../router.js";
import { selection, wordChooser } from "../selection.js";
import { request } from "../socket.js";
import { onlineFriends, state, watchFriends } from "../state.js";
import { practiceButton } from "./learn.js";

let strength = "average";

export const status = ({ online, busy }) =>
  h(`span.status.${online && !busy ? "on" : ""}`, t(online ? (busy ? "label.busy" : "label.online") : "label.offline"));

export const challengeButton = ({ nick }) =>
  button(t("challenge"), () => challenge("challenge", { nick, ...selection }), "primary",
    { "aria-label": `${t("challenge")} ${nick}` });

const enterDungeon = async () => go("dungeon", { scene: await request("dungeon", { resumable: true }) });

const game = (name, art, ...content) =>
  h(`section.card.game.${name}`, h(".art.glazed", { "aria-hidden": true }, art),
    h(".stack", h("div", h("h2", t(`title_${name}`)), h("p.soft", t(`about_${name}`))), content));

function duelCard(view) {
  const rivals = region(".stack", (online, hasFriends) => online.length
    ? list(online, friend => [who(friend.nick, status(friend)), challengeButton(friend)])
    : [h("p.greeting", t(hasFriends ? "nobody_online" : "no_friends")), shareBox(t("your_link"), "friend", state.nick),
      link(t("add_by_nick"), "friends")]);
  watchFriends(view, () => rivals.update(onlineFriends(), state.friends.length > 0));
  return game("duel", [tiles("gatto"), h(".answer", tiles("cat"))],
    h(".moves",
      button(t("play_bot"), () => challenge("challenge", { nick: "bot", strength, ...selection }), "primary"),
      button(t("quick"), quick, "primary")),
    h(".field", h("span", { "aria-hidden": true }, t("argument.strength")),
      switcher(t("argument.strength"), state.choices["challenge.strength"], strength, chosen => (strength = chosen))),
    wordChooser(view), rivals);
}

const draw = view => [
  h("h1", t("hello", state)),
  h(".games",
    duelCard(view),
    game("practice", [tiles("abc"), h(".answer", tiles("ok"))],
      h(".row", practiceButton(), link(t("title_classmates"), "classmates"))),
    game("room", ["presto", "via", "subito"].map(word => h("span.word", word)),
      h(".row", button(t("play_solo"), () => request("typing", { mode: "solo" }), "primary"),
        link(t("with_others"), "rooms"))),
    game("dungeon", picture("dragon"), h(".row", button(t("enter_dungeon"), enterDungeon, "primary")))),
];

export default { name: "home", isPage: true, icon: "play", draw };
