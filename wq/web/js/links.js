// Links such as #friend=anna. One stays in the address until its visitor has logged in, and then asks once.
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { tell } from "./notices.js";
import { propose } from "./offers.js";
import { button } from "./parts.js";
import { current, go } from "./router.js";
import { request } from "./socket.js";
import { relate, state } from "./state.js";

export const addFriend = async nick => tell(t("now_friends", await relate("add_friend", nick)));
export const joinRoom = room => request("typing", { room: Number(room) });

export async function joinClass(code) {
  const joined = await request("join_class", { code });
  if (!current.isGame) go("classmates");
  tell(t("joined_class", joined));
}

/** Each kind has the messages link_KIND and greet_KIND. */
const KINDS = {
  friend: { pattern: /^\S{1,48}$/, yes: "add_friend", follow: addFriend },
  room: { pattern: /^\d{1,9}$/, yes: "join", follow: joinRoom },
  class: { pattern: /^[\w-]{1,24}$/, yes: "join", follow: joinClass },
};

export function linkInAddress() {
  const [[kind, value] = []] = new URLSearchParams(location.hash.slice(1));
  return Object.hasOwn(KINDS, kind) && KINDS[kind].pattern.test(value) && { kind, value };
}

export function proposeLink({ kind, value }) {
  const { yes, follow } = KINDS[kind];
  if (kind === "friend" && value === state.nick) tell(t("own_link"));
  else propose(`${kind} ${value}`, t(`link_${kind}`, { value }), t(yes), () => follow(value));
}

export function shareBox(label, kind, value) {
  const address = new URL(`#${new URLSearchParams({ [kind]: value })}`, location);
  const input = h("input", { readonly: true, value: address, onfocus: () => input.select() });
  // navigator.clipboard is missing on plain http, which is what a classroom has.
  const copy = ({ currentTarget }) => {
    input.focus();
    if (!document.execCommand("copy")) return;
    currentTarget.focus();
    tell(t("copied"));
  };
  return h(".inline", h("label.field", h("span", label), input), button(t("copy"), copy));
}
