import { h, region } from "../dom.js";
import { capital, number, t, when } from "../i18n.js";
import { button, card, empty, link, list } from "../parts.js";
import { go } from "../router.js";
import { request } from "../socket.js";

const COUNT = 50;

/** `review` has duels only. The first page of `export` has the words of every game listed here. */
async function pastPractice({ ended }) {
  const { games } = (await request("export")).data;
  return { review: games.find(each => each.game === "practice" && each.ended === ended).words };
}

function drawGames(games) {
  if (!games.length) return empty("storia", t("no_games"), link(t("title_home"), "home", "primary"));
  const duels = games.filter(each => ["duel", "round"].includes(each.game));
  const review = async game => go("result",
    await (game.game === "practice" ? pastPractice(game) : request("review", { number: duels.indexOf(game) + 1 })));
  // A teacher's own round is numbered too, but has no answers of theirs.
  const canReview = game => game.game === "practice" || (duels.includes(game) && game.outcome !== "played");
  return list(games, each => [
    h(".who", h("div", h("b", [capital(t(`label.${each.game}`)), each.others.join(", ")].filter(Boolean).join(" · ")),
      h("small", h("span.chip", { "data-tone": each.outcome }, t(`label.${each.outcome}`)), " ", when(each.ended)))),
    canReview(each) && button(t("review"), () => review(each)),
    h("b.score", number(each.score)),
  ]);
}

function draw(view) {
  const games = region("div", drawGames);
  const load = async () => games.update((await request("history", { count: COUNT })).games);
  view.load(load);
  view.on("duel_ended", load);
  return h(".narrow", h("h1", t("title_history")), card(null, games));
}

export default { name: "history", isPage: true, icon: "clock", draw };
