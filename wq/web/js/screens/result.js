// A duel's result and review: just ended, or from the history.
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { challenge } from "../offers.js";
import { button, card, figures, link, table, unseen, verdict, who } from "../parts.js";
import { state } from "../state.js";

const MARKS = { true: ["right", "check"], false: ["wrong", "cross"], null: ["unanswered", "dash"] };

function mark(correct) {
  const [name, symbol] = MARKS[correct];
  return h(`span.mark.${name}`, icon(symbol), unseen(t(`label.${name}`)));
}

const tally = player => card(null,
  h(".heading", who(player.nick, player.bonus > 0 && t("with_bonus", player)),
    h("b.score", player.points + player.bonus)),
  figures(...["right", "wrong", "unanswered"].map(name => [t(`label.${name}`), player[name]])));

const reviewRow = ({ word, expected, answer, correct, opponent_correct }) => [
  [h("b", { lang: "it" }, word), h("small", { lang: "en" }, expected)],
  h(".marked", mark(correct), answer),
  mark(opponent_correct),
];

function draw(view, { type, winner, players, review }) {
  const isWin = winner === state.nick;
  const actions = type === "duel_ended"
    ? [button(t("rematch"), () => challenge("rematch"), "primary"), link(t("home"), "home")]
    : link(t("title_history"), "history");
  return h(".narrow",
    verdict(winner ? t(isWin ? "won" : "won_by", { nick: winner }) : t("drawn"), isWin, h(".row", actions)),
    h(".columns.even", (players[0].nick === state.nick ? players : players.toReversed()).map(tally)),
    card(t("review"), table(["word", "your_answer", "opponent"].map(name => t(`label.${name}`)),
      review.map(reviewRow))));
}

export default { name: "result", draw };
