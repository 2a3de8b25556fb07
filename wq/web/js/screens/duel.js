// A duel, which is also how a pupil plays a class's round.
import { on } from "../bus.js";
import { t } from "../i18n.js";
import { announce } from "../notices.js";
import { createQuiz, side } from "../quiz.js";
import { deafen, go } from "../router.js";
import { request } from "../socket.js";
import { countdown, giveUpButton } from "../stage.js";

const HURRY_SECONDS = 10;

let isBackInRound;
on("logged_in", ({ playing }) => (isBackInRound = playing === "round"));

function draw(view, start) {
  const theirs = side(start.opponent, start.words);
  const clock = countdown(view, ".clock", left => {
    clock.classList.toggle("hurry", left <= HURRY_SECONDS);
    if (left === HURRY_SECONDS) announce(t("seconds_left", { left }));
    if (!left) callTime();
  });
  const quiz = createQuiz(start, {
    title: t("title_duel"),
    hud: [clock, theirs.element],
    exit: giveUpButton(() => request("leave").then(() => go("home"))),
    // Only a round holds the right answers back.
    lastCaption: ({ type, expected }) => (type === "ok" ? expected === null : isBackInRound)
      ? t("waiting_for_class") : t("waiting_to_finish", { nick: start.opponent }),
  });

  // Classmates with extra time may still be playing.
  const callTime = () => quiz.isOpen() && quiz.close(t("time_is_up"));

  function resume(position) {
    if (position.opponent !== start.opponent) return go("duel", position);
    theirs.note.textContent = "";
    quiz.present(position);
    clock.start(position.seconds);
    if (!position.seconds) callTime();
  }

  view.on("duel_started", resume);
  view.on("progress", ({ answered, score }) => theirs.advance(answered, score));
  view.on("opponent_left", ({ for_good }) => {
    theirs.note.textContent = t(for_good ? "gave_up" : "label.offline");
    announce(`${start.opponent}: ${theirs.note.textContent}`);
  });
  view.on("opponent_back", () => (theirs.note.textContent = ""));
  view.on("duel_ended", ended => {
    go("result", { ...ended, language: start.language });
    deafen();
  });
  resume(start);
  return quiz.element;
}

export default { name: "duel", layout: "stage", isGame: true, opensOn: ["duel_started"], draw };
