import { t } from "../i18n.js";
import { iconButton } from "../parts.js";
import { createQuiz } from "../quiz.js";
import { deafen, go } from "../router.js";
import { request } from "../socket.js";

function draw(view, start) {
  const exit = iconButton("cross", t("stop_here"), () => request("leave").finally(() => go("learn")));
  const quiz = createQuiz(start, { title: t("title_practice"), exit, lastCaption: () => "" });
  view.on("practice_started", quiz.present);
  view.on("practice_ended", ended => {
    go("result", { ...ended, language: start.language });
    deafen();
  });
  // A server that is about to stop ends practice without a result.
  view.on("notice", ({ code }) => code === "draining" && go("learn"));
  quiz.present(start);
  quiz.element.classList.add("practice");
  return quiz.element;
}

export default { name: "practice", layout: "stage", isGame: true, opensOn: ["practice_started"], draw };
