// Challenges, invitations and news, whichever screen is up.
import { on } from "./bus.js";
import { t, term } from "./i18n.js";
import { complain, offer, tell, withdraw, withdrawAll } from "./notices.js";
import { avatar, button } from "./parts.js";
import { current, go } from "./router.js";
import { describe } from "./selection.js";
import { request } from "./socket.js";

const INVITATION_SECONDS = 60;

/** A card with one thing to say yes to. */
export function propose(key, text, yes, action, options) {
  const accept = () => (withdraw(key), action());
  offer(key, text, { actions: [button(yes, accept, "primary"), button(t("not_now"), () => withdraw(key))], ...options });
}

/** Runs challenge or rematch. */
export async function challenge(cmd, args) {
  const { challenge, nick, seconds, accepted } = await request(cmd, args);
  if (accepted) return starting();
  const actions = [button(t("cancel"), () => request("cancel", { nick }))];
  offer(`duel ${challenge}`, t("waiting_for", { nick }), { picture: avatar(nick), actions, seconds });
}

function starting() {
  withdrawAll("duel");
  offer("duel", t("starting"), { tone: "news" });
}

on("challenged", event => {
  const { challenge, from: nick, seconds } = event;
  const actions = [
    button(t("accept"), () => request("accept", { nick }).then(starting), "primary"),
    button(t("decline"), () => request("decline", { nick })),
  ];
  offer(`duel ${challenge}`, `${t("challenged", { nick })} ${describe(event)}`, { picture: avatar(nick), actions, seconds });
});

on("challenge_ended", ({ challenge, reason, nick }) => {
  withdraw(`duel ${challenge}`);
  withdraw("duel");
  tell(t(`challenge_${reason}`, { nick }));
});

on("duel_ended", ended => {
  if (current.screen.name === "duel") return;
  const review = () => current.isGame || go("result", ended);
  if (current.isGame) tell(t("duel_over"));
  else propose("duel over", t("duel_over"), t("review"), review, { seconds: INVITATION_SECONDS });
});

on("typing_invited", ({ room, from: nick, mode }) =>
  propose(`room ${room}`, t("invited", { nick, mode: term(mode) }), t("join"), () => request("typing", { room }),
    { picture: avatar(nick), seconds: INVITATION_SECONDS }));

on("match_aborted", ({ message }) => {
  go("home");
  complain(message);
});

on("notice", ({ message }) => tell(message));
on("typing_room", ({ room }) => withdraw(`room ${room}`));
on("friend_added", ({ nick }) => tell(t("now_friends", { nick })));
on("logged_out", () => withdrawAll());
for (const type of ["duel_started", "match_aborted", "disconnected"]) on(type, () => withdrawAll("duel"));
