// What duels and practice share: one word at a time, a box for its translation, and the verdict.
import { cue, fill, h } from "./dom.js";
import { languageName, otherLanguage, t } from "./i18n.js";
import { icon } from "./icons.js";
import { announce } from "./notices.js";
import { button, tiles, unseen, who } from "./parts.js";
import { request } from "./socket.js";
import { stage, stageInput } from "./stage.js";
import { state } from "./state.js";

export function side(nick, words) {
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

/** `lastCaption(verdict)` is shown once no word is left, and `hud` stands beside the player's score. */
export function createQuiz({ words, language }, { title, exit, hud, lastCaption }) {
  const mine = side(state.nick, words);
  const wanted = t("in_language", { language: languageName(language) });
  const input = stageInput(`${wanted}…`, { lang: language });
  const board = h(".board.glazed");
  const feedback = h("p.feedback");
  const controls = h("form.inline", { onsubmit }, input,
    h("button.button.primary", { "aria-label": t("answer") }, icon("arrow")),
    button(t("pass"), () => answer(""), "", { title: t("about_pass") }));
  let word, index, isAwaiting;

  function present(position) {
    if (index && index !== position.index && position.type !== "ok") input.value = "";
    ({ word, index } = position);
    mine.advance((index ?? words + 1) - 1, position.score);
    if (!word) return close(lastCaption(position));
    const caption = t("word_of", { index, words });
    fill(board, h("p", `${caption} · `, h("b", wanted)), h(".prompt", tiles(word, otherLanguage(language))));
    announce(`${caption}: ${word}`);
    controls.hidden = false;
  }

  function close(caption) {
    fill(board, h("p", caption), h(".dots", h("i"), h("i"), h("i")));
    announce(caption);
    controls.hidden = true;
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
      word, reply.expected && ` = ${reply.expected}`);
    cue(feedback, mark);
    announce(feedback.textContent);
    present(reply);
  }

  const element = stage(input, h("h1.unseen", title), h(".hud", mine.element, hud),
    h(".arena", board, feedback, exit), controls);
  return { element, present, close, isOpen: () => !controls.hidden };
}
