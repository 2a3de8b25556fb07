// A typing room, which swaps between its lobby and a round.
import { on } from "../bus.js";
import { closeDialog } from "../dialog.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { tell } from "../notices.js";
import { deafen, go } from "../router.js";
import { request } from "../socket.js";
import { state } from "../state.js";
import { createLobby } from "../typing/lobby.js";
import { createRound } from "../typing/round.js";

on("typing_clock", () => request("clock", { at: performance.now() }));

function draw(view, first) {
  const lobby = createLobby(view);
  const standings = new Map();
  const holder = h("div", lobby.element);
  let room, round, ended;

  function swap(next) {
    if (round && !next) deafen();
    if (round || next) {
      closeDialog();
      round = next;
      view.layout = round ? "stage" : "bare";
      fill(holder, (round ?? lobby).element);
    }
    refresh();
    view.focus();
  }

  function refresh() {
    if (room) (round ?? lobby).update(room, [...standings.values()], ended);
  }

  const handlers = {
    typing_room(event) {
      room = event;
      lobby.clock.start(room.seconds ?? 0);
      if (room.running) ended = null;
      else standings.clear();
      if (round && room.members.find(member => member.nick === state.nick).state !== "running") swap(null);
      else refresh();
    },
    typing_started(event) {
      if (round) round.restart(event);
      else swap(createRound(event));
    },
    typing_standings({ players }) {
      for (const player of players) standings.set(player.nick, player);
      round?.takeScore(players);
      refresh();
    },
    typing_ended(event) {
      ended = event;
      swap(null);
    },
    typing_left({ reason }) {
      go("home");
      if (reason === "idle") tell(t("removed_idle"));
    },
    typing_word: event => round?.add(event),
    typing_taken: event => round?.take(event),
    typing_missed: event => round?.miss(event),
  };
  for (const [type, handler] of Object.entries(handlers)) view.on(type, handler);
  handlers[first.type](first);
  return holder;
}

// After a reload, a result that the player has not heard comes before the room.
export default { name: "room", layout: "bare", isGame: true, opensOn: ["typing_room", "typing_ended"], draw };
