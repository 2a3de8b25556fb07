// Another tab or device has taken the login. Taking it back unasked would start a tug of war.
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button, card, empty } from "../parts.js";

const draw = () => h(".narrow", card(null, h("h1", t("title_elsewhere")),
  empty("ciao", t("elsewhere"), button(t("play_here"), () => location.reload(), "primary"))));

export default { name: "elsewhere", layout: "bare", draw };
