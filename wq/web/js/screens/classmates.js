import { h, region } from "../dom.js";
import { field, form, submitButton } from "../forms.js";
import { t } from "../i18n.js";
import { joinClass } from "../links.js";
import { card, empty, list, who } from "../parts.js";
import { wordChooser } from "../selection.js";
import { request } from "../socket.js";
import { state } from "../state.js";
import { challengeButton, status } from "./home.js";

// Only friends get presence events.
const REFRESH_MS = 5000;

const drawClass = ({ name, teacher, pupils }) => card(name, h("p.soft", t("taught_by", { teacher })),
  list(pupils.sort((one, other) => other.online - one.online), pupil =>
    [who(pupil.nick, status(pupil)), pupil.online && pupil.nick !== state.nick && challengeButton(pupil)]));

function draw(view) {
  const classes = region(".stack", all => (all.length ? all.map(drawClass) : card(null, empty("classe", t("no_class")))));
  view.load(async () => classes.update((await request("classes")).classes), REFRESH_MS);
  return [
    h("h1", t("title_classmates")),
    h(".columns", classes, h(".stack",
      card(t("join_class"), form(({ code }) => joinClass(code),
        h(".inline", field(t("argument.code"), "code"), submitButton(t("join"))))),
      card(t("duel_words"), wordChooser(view)))),
  ];
}

export default { name: "classmates", isPage: true, draw };
