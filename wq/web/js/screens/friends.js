import { ask } from "../dialog.js";
import { h, region } from "../dom.js";
import { field, form, submitButton } from "../forms.js";
import { t } from "../i18n.js";
import { addFriend, shareBox } from "../links.js";
import { button, card, empty, iconButton, link, list, who } from "../parts.js";
import { relate, state, watchFriends } from "../state.js";
import { challengeButton, status } from "./home.js";

const manage = nick =>
  ask(nick, t("about_block"), [t("remove"), () => relate("remove_friend", nick)],
    [t("block"), () => relate("block", nick)]);

const friendRow = friend => [
  who(friend.nick, status(friend)),
  friend.online && challengeButton(friend),
  iconButton("more", t("manage", friend), () => manage(friend.nick)),
];

const blockedRow = nick => [
  who(nick),
  button(t("unblock"), () => relate("unblock", nick), "", { "aria-label": `${t("unblock")} ${nick}` }),
];

function draw(view) {
  const lists = region(".stack", (friends, blocked) => [
    card(null, friends.length
      ? list(friends.sort((one, other) => other.online - one.online), friendRow)
      : empty("amici", t("no_friends"))),
    blocked.length > 0 && card(t("blocked"), list(blocked, blockedRow)),
  ]);
  watchFriends(view, () => lists.update(state.friends, state.blocked));
  return [
    h(".heading", h("h1", t("title_friends")), link(t("title_classmates"), "classmates")),
    h(".columns", lists, card(t("add_by_nick"),
      form(({ nick }) => addFriend(nick.trim()),
        h(".inline", field(t("argument.nick"), "nick"), submitButton(t("add_friend")))),
      shareBox(t("your_link"), "friend", state.nick))),
  ];
}

export default { name: "friends", isPage: true, icon: "friends", draw };
