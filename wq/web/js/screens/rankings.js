import { h, region } from "../dom.js";
import { switcher } from "../forms.js";
import { number, percent, t, term } from "../i18n.js";
import { card, empty, figures, link, list, meter, table, who } from "../parts.js";
import { request } from "../socket.js";
import { state } from "../state.js";

const drawRanking = (game, ranking) => [
  h("p.soft", t(`ranked_${game}`)),
  list(ranking, ({ rank, nick, score }) => [
    h("span.rank", { "data-medal": score > 0 && rank }, rank),
    who(nick, meter(score, ranking[0].score)),
    h(`b.score.${nick === state.nick ? "own" : ""}`, number(score)),
  ]),
  ranking.length < 2 && empty("podio", t("ranked_alone"), link(t("add_by_nick"), "friends")),
];

const drawRecords = ({ score, duels, duels_won, typing, dungeon }) => [
  h("h3", t("title_duel")), figures([t("label.points"), score], [t("played"), duels], [t("wins"), duels_won]),
  typing.length > 0 && [h("h3", t("title_room")),
    table(["mode", "score", "wpm", "accuracy"].map(name => t(`label.${name}`)),
      typing.map(best => [term(best.mode), best.score, best.wpm, percent(best.accuracy)]))],
  dungeon && [h("h3", t("title_dungeon")), dungeonFigures(dungeon)],
];

export const dungeonFigures = ({ won, drawn, lost, streak, best_streak }) =>
  figures([t("played"), won + drawn + lost], [t("wins"), won], [t("streak"), streak], [t("best_streak"), best_streak]);

function draw(view) {
  const ranking = region(".stack", drawRanking);
  const records = region(".stack", drawRecords);
  let chosen = "duel";
  async function rank(game = chosen) {
    chosen = game;
    ranking.update(game, (await request("ranking", { game })).ranking);
  }
  view.load(rank);
  view.load(() => request("score").then(records.update));
  return [
    h("h1", t("title_rankings")),
    h(".columns", card(null, switcher(t("argument.game"), state.choices["ranking.game"], chosen, rank), ranking),
      card(t("your_records"), records)),
  ];
}

export default { name: "rankings", isPage: true, icon: "trophy", draw };
