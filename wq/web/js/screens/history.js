import { h, region } from "../dom.js";
import { number, t, term, when } from "../i18n.js";
import { button, card, empty, link, list } from "../parts.js";
import { go } from "../router.js";
import { request } from "../socket.js";

const COUNT = 50;

function drawGames(games) {
  if (!games.length) return empty("storia", t("no_games"), link(t("title_home"), "home", "primary"));
  const duels = games.filter(each => each.game === "duel");
  const review = async duel => go("result", await request("review", { number: duels.indexOf(duel) + 1 }));
  return list(games, each => [
    h(".who", h("div", h("b", [term(each.game), each.others.join(", ")].filter(Boolean).join(" · ")),
      h("small", h("span.chip", { "data-tone": each.outcome }, t(`label.${each.outcome}`)), " ", when(each.ended)))),
    duels.includes(each) && button(t("review"), () => review(each)),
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
