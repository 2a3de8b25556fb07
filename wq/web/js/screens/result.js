// The result and review of a duel or of practice: just ended, or from the history.
import { h } from "../dom.js";
import { otherLanguage, t } from "../i18n.js";
import { icon } from "../icons.js";
import { challenge } from "../offers.js";
import { button, card, figures, link, table, unseen, verdict, who } from "../parts.js";
import { state } from "../state.js";
import { practiceButton } from "./learn.js";

const MARKS = { true: ["right", "check"], false: ["wrong", "cross"], null: ["unanswered", "dash"] };

function mark(correct) {
  const [name, symbol] = MARKS[correct];
  return h(`span.mark.${name}`, icon(symbol), unseen(t(`label.${name}`)));
}

const tally = player => card(null,
  h(".heading", who(player.nick, player.bonus > 0 && t("with_bonus", player)),
    h("b.score", player.points + player.bonus)),
  figures(...["right", "wrong", "unanswered"].map(name => [t(`label.${name}`), player[name]])));

const reviewCard = ({ players, review, language }) => card(t("review"), table(
  [t("label.word"), t("label.your_answer"), ...(players ? [h(".inline.rival", icon("friends"), h("span", t("label.opponent")))] : [])],
  review.map(({ word, expected, answer, correct, opponent_correct }) => [
    [h("b", { lang: otherLanguage(language) }, word), h("small", { lang: language }, expected)],
    h(".marked", mark(correct), answer),
    ...(players ? [mark(opponent_correct)] : []),
  ])));

function practiceHead({ type, review }) {
  const [part, all] = [review.filter(word => word.correct).length, review.length];
  const actions = type === "practice_ended"
    ? [practiceButton("practise_more"), link(t("your_words"), "learn")]
    : link(t("title_history"), "history");
  return verdict(t("right_of", { part, all }), part === all, h(".row", actions));
}

function duelHead({ type, winner, players }) {
  const isWin = winner === state.nick;
  const actions = type === "duel_ended"
    ? [button(t("rematch"), () => challenge("rematch"), "primary"), link(t("home"), "home")]
    : link(t("title_history"), "history");
  return [
    verdict(winner ? t(isWin ? "won" : "won_by", { nick: winner }) : t("drawn"), isWin, h(".row", actions)),
    h(".columns.even", (players[0].nick === state.nick ? players : players.toReversed()).map(tally)),
  ];
}

const draw = (view, game) => h(".narrow", (game.players ? duelHead : practiceHead)(game), reviewCard(game));

export default { name: "result", draw };
