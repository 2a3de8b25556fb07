import { cue, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { announce } from "../notices.js";
import { button, tiles, unseen, who } from "../parts.js";
import { deafen, go } from "../router.js";
import { request } from "../socket.js";
import { countdown, giveUpButton, stage, stageInput } from "../stage.js";
import { state } from "../state.js";

const HURRY_SECONDS = 10;

function side(nick, words) {
  const note = h("span");
  const score = h("b.score", 0);
  const pips = Array.from({ length: words }, () => h("i"));
  return {
    note,
    pips,
    element: h(".side", who(nick, note), score, h(".pips", { "--count": words }, pips)),
    advance(answered, points) {
      pips.slice(0, answered).forEach(pip => pip.classList.add("done"));
      score.textContent = points;
      cue(score, "bump");
    },
  };
}

function draw(view, start) {
  const [mine, theirs] = [state.nick, start.opponent].map(nick => side(nick, start.words));
  const input = stageInput(t("in_english"), { lang: "en" });
  const board = h(".board.glazed");
  const feedback = h("p.feedback");
  const clock = countdown(view, ".clock", left => {
    clock.classList.toggle("hurry", left <= HURRY_SECONDS);
    if (left === HURRY_SECONDS) announce(t("seconds_left", { left }));
  });
  const controls = h("form.inline", { onsubmit }, input,
    h("button.button.primary", { "aria-label": t("answer") }, icon("arrow")),
    button(t("pass"), () => answer(""), "", { title: t("about_pass") }));
  let word, index, isAwaiting;

  function present(position) {
    if (index && index !== position.index && position.type !== "ok") input.value = "";
    ({ word, index } = position);
    mine.advance((index ?? start.words + 1) - 1, position.score);
    const caption = word ? t("word_of", { index, words: start.words })
      : t("waiting_to_finish", { nick: start.opponent });
    fill(board, h("p", caption), word ? h(".prompt", tiles(word, "it")) : h(".dots", h("i"), h("i"), h("i")));
    announce(word ? `${caption}: ${word}` : caption);
    controls.hidden = !word;
  }

  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim()) answer(input.value);
  }

  async function answer(text) {
    if (isAwaiting) return;
    isAwaiting = true;
    input.value = "";
    try {
      judge(await request("answer", { text, index }));
    } catch (error) {
      input.value ||= text;
      throw error;
    } finally {
      isAwaiting = false;
    }
  }

  function judge(reply) {
    const mark = reply.correct ? "right" : "wrong";
    mine.pips[index - 1].classList.add(mark);
    fill(feedback, icon(reply.correct ? "check" : "cross"), unseen(`${t(`label.${mark}`)}: `),
      `${word} = ${reply.expected}`);
    cue(feedback, mark);
    announce(feedback.textContent);
    present(reply);
  }

  function resume(position) {
    if (position.opponent !== start.opponent) return go("duel", position);
    theirs.note.textContent = "";
    clock.start(position.seconds);
    present(position);
  }

  view.on("duel_started", resume);
  view.on("progress", ({ answered, score }) => theirs.advance(answered, score));
  view.on("opponent_left", ({ for_good }) => {
    theirs.note.textContent = t(for_good ? "gave_up" : "label.offline");
    announce(`${start.opponent}: ${theirs.note.textContent}`);
  });
  view.on("opponent_back", () => (theirs.note.textContent = ""));
  view.on("duel_ended", ended => {
    go("result", ended);
    deafen();
  });
  resume(start);
  return stage(input, h("h1.unseen", t("title_duel")),
    h(".hud", mine.element, clock, theirs.element),
    h(".arena", board, feedback, giveUpButton(() => request("leave").then(() => go("home")))),
    controls);
}

export default { name: "duel", layout: "stage", isGame: true, opensOn: ["duel_started"], draw };
