// A class's rounds, by word and by pupil.
import { h, region } from "../dom.js";
import { t, when } from "../i18n.js";
import { tell } from "../notices.js";
import { button, card, empty, list, meter, table } from "../parts.js";
import { go } from "../router.js";
import { className, header, inClass, transfer } from "./common.js";

const COUNTS = ["right", "wrong", "unanswered"];

async function download(format, { classroom, number, ended }) {
  const href = URL.createObjectURL(await (await transfer(`results.${format}`, { classroom, number })).blob());
  const stamp = new Date(ended * 1000).toLocaleString("sv").slice(0, 16).replace(/\D/g, "-");
  h("a", { href, download: `${classroom}-${stamp}.${format}` }).click();
  URL.revokeObjectURL(href);
}

const pupilRow = pupil => [h("b", pupil.nick), ...COUNTS.map(name => pupil[name]),
  [pupil.points, pupil.bonus > 0 && ` +${pupil.bonus}`]];

function draw(view) {
  let number = 1;
  const load = (wanted = number) => inClass("results", { number: (number = wanted) }).then(sheet.update, error => {
    if (error.code === "no_class") return go("teach");
    if (error.code !== "no_round") throw error;
    sheet.update(null);
  });
  async function accept(position, answer) {
    sheet.update(await inClass("accept_answer", { number, word: position + 1, answer }));
    tell(t("answer_accepted", { answer }));
  }
  const wordRow = (each, position) => h(".word-marks",
    h("p", h("b", each.word), ` = ${each.expected}`), meter(each.right, each.right + each.wrong + each.unanswered),
    h("small", COUNTS.map(name => `${t(`label.${name}`)} ${each[name]}`).join(" · ")),
    h(".row", each.refused.map(({ answer, pupils }) =>
      button(t("accept_answer", { answer }) + (pupils > 1 ? ` ×${pupils}` : ""), () => accept(position, answer)))));
  const sheet = region(".stack.marks", report => !report ? card(null, empty("voti", t("no_rounds"))) : [
    h(".row.heading",
      h(".row", button(t("round_earlier"), () => load(report.number + 1), "", { disabled: report.number === report.rounds }),
        h("b", when(report.ended)),
        button(t("round_later"), () => load(report.number - 1), "", { disabled: report.number === 1 })),
      h(".row", ["CSV", "xlsx"].map(format =>
        button(t("download_as", { format }), () => download(format.toLowerCase(), report))))),
    h(".columns",
      card(t("label.pupils"), table(["nick", ...COUNTS, "points"].map(name => t(`label.${name}`)),
        report.pupils.map(pupilRow))),
      card(t("label.words"), h("p.soft", t("about_accepting")), list(report.words, wordRow))),
  ]);
  view.load(load);
  return [header("classroom", className(), t("title_marks")), sheet];
}

export default { name: "marks", draw };
