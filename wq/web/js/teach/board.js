// A running round, for the projector. The final standings stay up, since the marks are not for the whole room.
import { ask, closeDialog } from "../dialog.js";
import { fill, h, region } from "../dom.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { announce } from "../notices.js";
import { button, link, unseen } from "../parts.js";
import { request } from "../socket.js";
import { countdown } from "../stage.js";

const HURRY_SECONDS = 10;
const ROWS_PER_COLUMN = 3.4; // Of the grid's shape: 30 pupils are 3 by 10, and 200 are 8 by 25.

function standings(pupils, words) {
  const columns = Math.ceil(Math.sqrt(pupils.length / ROWS_PER_COLUMN));
  const line = ({ nick, answered, points, done }) => {
    const rank = pupils.findIndex(other => other.points === points) + 1;
    return h("li", { "--share": answered / words },
      h("span.rank", { "data-medal": points > 0 && rank }, rank), h("b", nick), unseen(`${answered}/${words}`),
      done && icon("check"), h("span.score", points));
  };
  return h("ol", { "--columns": columns, "--rows": Math.ceil(pupils.length / columns) }, pupils.map(line));
}

function draw(view, first) {
  sessionStorage.classroom = first.classroom;
  const lines = region(".standings", standings);
  const finished = h("p");
  const clock = countdown(view, ".clock", left => clock.classList.toggle("hurry", left <= HURRY_SECONDS));
  const controls = h(".row", finished, clock, button(t("round_end"), () =>
    ask(t("round_end"), t("about_round_end"), [t("round_end"), () => request("end_round")])));
  function present({ pupils, words, seconds }) {
    clock.start(seconds);
    finished.textContent = t("round_finished", { done: pupils.filter(pupil => pupil.done).length, all: pupils.length });
    lines.update(pupils, words);
  }
  view.on("round_board", present);
  view.on("round_ended", () => {
    view.isGame = false;
    closeDialog();
    announce(t("round_over"));
    fill(controls, h("p", t("round_over")), link(t("title_marks"), "marks", "primary"));
  });
  present(first);
  return h(".wall.live.glazed", h(".row.heading", h("h1", first.classroom), controls), lines);
}

export default { name: "board", layout: "bare", isGame: true, opensOn: ["round_board"], draw };
