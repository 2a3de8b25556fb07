// A round as its typist sees it. The style sheet moves the words, and only the server takes them away unanswered.
import { cue, fill, h, region } from "../dom.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { announce } from "../notices.js";
import { avatar, unseen } from "../parts.js";
import { request } from "../socket.js";
import { giveUpButton, stage, stageInput } from "../stage.js";
import { state } from "../state.js";
import { fold, followTyping } from "./keys.js";

const LANE_EMS = 2.1;
const FADE_MS = 500;
const prefersCalm = matchMedia("(prefers-reduced-motion: reduce)");

function overlap(...elements) {
  const [one, other] = elements.map(element => element.getBoundingClientRect());
  return one.left < other.right && other.left < one.right && Math.abs(one.top - other.top) < one.height * 0.8;
}

export const hearts = lives =>
  h("span.hearts", Array.from({ length: lives }, () => icon("heart")), unseen(`${t("label.lives")}: ${lives}`));

export const byScore = players => players.toSorted((one, other) => other.score - one.score);

const drawRivals = players => byScore(players).map(({ nick, score, lives }) =>
  h(".rival", avatar(nick), h("span", nick), h("b", score), hearts(lives)));

export function createRound(start) {
  const words = new Map();
  const input = stageInput(t("type_here"));
  const field = h(".lanes");
  const board = h(".board.glazed", field);
  const [score, goal] = [h("b.score"), h("span.soft")];
  const lives = region("div", hearts);
  const rivals = region(".rivals", drawRivals);
  const element = stage(input, h("h1.unseen", t("title_room")),
    h(".hud", lives, h("p", unseen(t("label.score")), score, goal), rivals),
    h(".arena.typing", board, giveUpButton(() => request("leave"))),
    h("form.inline", input));

  const lookAgain = followTyping(input, words, highlight, async (id, move) => {
    remove(id, "hit");
    setScore((await request("type", move)).score);
  });

  function highlight(typed) {
    for (const { key, text, label } of words.values()) {
      const count = key.startsWith(fold(typed)) ? typed.length : 0;
      fill(label, count > 0 && h("mark", text.slice(0, count)), text.slice(count));
    }
  }

  function setScore(points) {
    if (score.textContent !== String(points)) cue(score, "bump");
    score.textContent = points;
  }

  // An empty lane, or else the one whose newest word has gone furthest.
  function freeLane(id) {
    const count = Math.max(2, Math.floor(field.clientHeight / LANE_EMS / parseFloat(getComputedStyle(field).fontSize)));
    const lanes = Array.from({ length: count }, (_, lane) => lane / (count - 1));
    const newest = lane =>
      Math.max(0, ...[...words].map(([id, word]) => (Math.abs(word.lane - lane) < 1 / count ? id : 0)));
    const oldest = Math.min(...lanes.map(newest));
    const free = lanes.filter(lane => newest(lane) === oldest);
    return free[(id * 7) % free.length];
  }

  function add({ word_id: id, word: text, ms, from }) {
    field.querySelector(".go")?.remove();
    field.classList.toggle("crowded", words.size > 10);
    const [lane, label] = [freeLane(id), h("span", text)];
    const runner = h(".runner", { "--time": `${ms}ms`, "--lane": lane },
      h(`span.word.${from ? "sent" : ""}`, label, from && h("small", from), h("span.fuse")));
    field.append(runner);
    const isJammed = [...words.values()].some(word => field.matches(".still") || overlap(word.runner, runner));
    field.classList.toggle("still", isJammed || prefersCalm.matches);
    words.set(id, { key: fold(text), text, lane, label, runner });
    announce(text);
    lookAgain();
  }

  function remove(id, how) {
    const { runner } = words.get(id) ?? {};
    if (!words.delete(id)) return;
    runner.dataset.gone = how;
    setTimeout(() => runner.remove(), FADE_MS);
  }

  function restart(event) {
    words.clear();
    fill(field, h("p.go", t("get_ready")));
    lives.update(event.lives);
    setScore(event.score);
  }

  restart(start);
  return {
    element,
    add,
    restart,
    take({ word_id }) {
      remove(word_id, "taken");
      lookAgain();
    },
    miss(event) {
      remove(event.word_id, "missed");
      lookAgain();
      lives.update(event.lives);
      cue(board, "wrong");
      announce(t("missed", event));
    },
    takeScore(players) {
      const own = players.find(player => player.nick === state.nick);
      if (own) setScore(own.score);
    },
    update({ settings }, standings) {
      field.lang = input.lang = settings.language;
      goal.textContent = settings.mode === "race" ? ` / ${settings.goal}` : "";
      rivals.update(standings.filter(player => player.nick !== state.nick));
    },
  };
}
