// Starting practice, and the plots of how it is going.
import { h, region } from "../dom.js";
import { language, percent, t } from "../i18n.js";
import { button, card, empty, figures, table } from "../parts.js";
import { selection, wordChooser } from "../selection.js";
import { request } from "../socket.js";

export const practiceButton = (label = "practise") => button(t(label), () => request("practice", selection), "primary");

const at = share => `${share * 100}%`;
const dayName = ({ date }) =>
  new Date(date).toLocaleDateString(language, { day: "numeric", month: "short", timeZone: "UTC" });
const accuracy = day => day.right / day.answered;

/** Everything is placed in percent, so the labels keep their size on any screen. */
function accuracyPlot(days) {
  const [first, last] = [days[0], days.at(-1)];
  const since = day => new Date(day.date) - new Date(first.date);
  const x = day => at(first === last ? 0.5 : since(day) / since(last));
  const y = share => at(1 - share);
  const dateLabel = (day, anchor) =>
    h("text", { x: x(day), y: "100%", dy: "1.8em", "text-anchor": anchor }, dayName(day));
  return h(".plot", h("svg", { role: "img", "aria-label": `${t("by_day")}. ${dayName(last)}: ${percent(accuracy(last))}` },
    [0, 0.5, 1].map(share => [h("line.rule", { x2: "100%", y1: y(share), y2: y(share) }),
      h("text", { x: -10, y: y(share), dy: ".3em", "text-anchor": "end" }, percent(share))]),
    days.slice(1).map((day, before) =>
      h("line", { x1: x(days[before]), y1: y(accuracy(days[before])), x2: x(day), y2: y(accuracy(day)) })),
    days.map(day => h("circle", { cx: x(day), cy: y(accuracy(day)), r: 4 })),
    first === last ? dateLabel(last, "middle") : [dateLabel(first, "start"), dateLabel(last, "end")]));
}

function ring(learned, all) {
  const circle = { cx: 25, cy: 25, r: 21, pathLength: all };
  return h("svg.ring", { viewBox: "0 0 50 50", role: "img", "aria-label": t("learned_of", { learned, all }) },
    h("circle", circle), h("circle.learned", { ...circle, "stroke-dasharray": `${learned} ${all}` }),
    h("text", { x: 25, y: 28.5, "text-anchor": "middle" }, percent(learned / all)));
}

function hardestTable(words) {
  const most = Math.max(...words.map(word => word.asked));
  const bar = (look, count) => h(`rect.${look}`, { width: at(count / most), height: "100%", rx: 4 });
  return table([t("label.word"), t("label.wrong")], words.map(({ word, expected, wrong, asked }) => [
    [h("b", word), h("small", expected)],
    [h("small", t("out_of", { part: wrong, all: asked })),
      h("svg.bar", { "aria-hidden": true }, bar("asked", asked), bar("missed", wrong))],
  ]));
}

const drawWords = ({ learned, learning, due }) => learned + learning > 0
  ? [ring(learned, learned + learning), figures([t("learned"), learned], [t("learning"), learning], [t("due"), due])]
  : empty("zero", t("no_stats"));

const drawPlots = ({ days, hardest }) => [
  days.length > 0 && card(t("by_day"), accuracyPlot(days), h("details", h("summary", t("as_table")),
    table(["day", "answers", "accuracy"].map(name => t(`label.${name}`)),
      days.map(day => [dayName(day), day.answered, percent(accuracy(day))])))),
  hardest.length > 0 && card(t("label.hardest"), hardestTable(hardest)),
];

function draw(view) {
  const [words, plots] = [region(".stack", drawWords), region(".columns", drawPlots)];
  view.load(async () => {
    const stats = await request("stats");
    words.update(stats);
    plots.update(stats);
  });
  return [
    h("h1", t("title_learn")),
    h(".columns.even",
      card(t("title_practice"), h("p.soft", t("about_practice")), wordChooser(view), practiceButton()),
      card(t("your_words"), words)),
    plots,
  ];
}

export default { name: "learn", isPage: true, icon: "chart", draw };
