import { ask } from "../dialog.js";
import { h, region } from "../dom.js";
import { field, form, select, submitButton } from "../forms.js";
import { t } from "../i18n.js";
import { shareBox } from "../links.js";
import { tell } from "../notices.js";
import { button, card, iconButton, link, list, who } from "../parts.js";
import { go } from "../router.js";
import { status } from "../screens/home.js";
import { selection, wordChooser } from "../selection.js";
import { className, header, inClass, presence, watchClass } from "./common.js";
import { joinCode, qrCode, siteOf } from "./invitation.js";
import { accountsForm, addressSlips, resetPassword, sheet } from "./slips.js";

const EXTRA_PERCENTS = [0, 25, 30, 50, 100, 200];

function roundForm(view) {
  const amount = (name, max) =>
    field(t(`argument.${name}`), name, { type: "number", min: 1, max, required: false, placeholder: t("theme_auto") });
  async function start({ words, seconds, own_topic }) {
    const topic = selection.list ? own_topic.trim() || null : selection.topic;
    const { left_out } = await inClass("start_round",
      { ...selection, topic, words: Number(words) || null, seconds: Number(seconds) || null });
    if (left_out.length) tell(t("round_left_out", { nicks: left_out.join(", ") }));
  }
  return form(start, wordChooser(view),
    field(t("argument.topic"), "own_topic", { required: false, placeholder: t("term.any") }),
    h(".inline", amount("words", 100), amount("seconds", 3600)),
    submitButton(t("round_start")));
}

function draw(view) {
  const change = (cmd, args) => inClass(cmd, args).then(present);
  const manage = ({ nick, created }) => ask(nick, t("about_pupil"),
    ...(created ? [[t("reset_password"), () => resetPassword(nick)]] : []),
    [t("remove"), () => change("remove_pupil", { nick })]);
  const row = pupil => [
    who(pupil.nick, status(pupil)),
    select({ "aria-label": `${t("label.extra_time")}: ${pupil.nick}` },
      [...new Set([...EXTRA_PERCENTS, pupil.extra_time])], pupil.extra_time,
      percent => change("extra_time", { nick: pupil.nick, percent }), percent => `+${percent}%`),
    iconButton("more", t("manage_pupil", pupil), () => manage(pupil)),
  ];
  const pupils = region(".roll", all =>
    [h(".heading.soft", h("p", presence(all)), all.length > 0 && t("label.extra_time")), list(all, row)]);
  const joining = region(".stack", (code, qr) => [
    h(".row", qrCode(qr), h("div", t("argument.code"), joinCode(code))),
    shareBox(t("class_link"), "class", code),
    h(".row", link(t("show_large"), "invitation"), button(t("new_code"), () =>
      ask(t("new_code"), t("about_new_code"), [t("new_code"), () => change("new_code")]))),
  ]);
  function present(details) {
    pupils.update(details.pupils);
    joining.update(details.code, details.qr);
    addressSlips(siteOf(details.link));
  }
  watchClass(view, present);
  const disband = () => ask(className(), t("about_delete_class"),
    [t("delete_class"), () => inClass("delete_class").then(() => go("teach"))]);
  return [
    header("teach", t("title_teach"), className(), link(t("title_marks"), "marks")),
    sheet,
    h(".columns", h(".stack", card(t("round_new"), roundForm(view)), card(t("title_invitation"), joining)),
      card(t("label.pupils"), pupils, accountsForm())),
    h(".row", button(t("delete_class"), disband, "danger")),
  ];
}

export default { name: "classroom", draw };
