import { h } from "../dom.js";
import { form, passwordField, submitButton, switcher } from "../forms.js";
import { chooseLanguage, language, LANGUAGES, t } from "../i18n.js";
import { tell } from "../notices.js";
import { button, card } from "../parts.js";
import { changePassword, logOut } from "../session.js";
import { applyTheme } from "../shell.js";
import { state } from "../state.js";

export const languageSwitcher = () =>
  switcher(t("argument.language"), Object.keys(LANGUAGES), language, chooseLanguage, code => LANGUAGES[code]);

function chooseTheme(theme) {
  localStorage.theme = theme;
  applyTheme();
}

function leave() {
  history.replaceState(null, "", "#home");
  logOut();
}

const draw = () => [
  h(".heading", h("h1", state.nick), button(t("log_out"), leave)),
  h(".columns",
    card(t("preferences"), languageSwitcher(),
      switcher(t("theme"), ["auto", "light", "dark"], localStorage.theme ?? "auto", chooseTheme,
        name => t(`theme_${name}`))),
    card(t("help.password"), form(passwords => changePassword(passwords).then(() => tell(t("password_changed"))),
      passwordField(t("argument.old"), "old", "current-password"),
      passwordField(t("argument.new"), "new", "new-password"),
      submitButton(t("save"))))),
];

export default { name: "account", isPage: true, draw };
