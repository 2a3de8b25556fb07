import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { form, passwordField, submitButton, switcher } from "../forms.js";
import { chooseLanguage, language, LANGUAGES, t } from "../i18n.js";
import { tell } from "../notices.js";
import { button, card } from "../parts.js";
import { changePassword, logOut } from "../session.js";
import { applyTheme } from "../shell.js";
import { request } from "../socket.js";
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

async function download() {
  let { data, more } = await request("export");
  const all = data;
  for (let page = 2; more; page++) {
    ({ data, more } = await request("export", { page }));
    all.games.push(...data.games);
  }
  const href = URL.createObjectURL(new Blob([JSON.stringify(all, null, 2)], { type: "application/json" }));
  h("a", { href, download: `word-quizzle-${state.nick}.json` }).click();
  URL.revokeObjectURL(href);
}

const confirmErasure = ({ password }) =>
  ask(t("erase"), t("about_erase"), [t("erase_now"), () => request("delete_account", { password })]);

const draw = () => [
  h(".heading", h("h1", state.nick), button(t("log_out"), leave)),
  h(".columns",
    h(".stack",
      card(t("preferences"), languageSwitcher(),
        switcher(t("theme"), ["auto", "light", "dark"], localStorage.theme ?? "auto", chooseTheme,
          name => t(`theme_${name}`))),
      card(t("change_password"), form(passwords => changePassword(passwords).then(() => tell(t("password_changed"))),
        passwordField(t("argument.old"), "old", "current-password"),
        passwordField(t("argument.new"), "new", "new-password"),
        submitButton(t("save"))))),
    h(".stack",
      card(t("your_data"), h("p.soft", t("about_data")), button(t("download_data"), download)),
      card(t("erase"), form(confirmErasure,
        passwordField(t("your_password"), "password", "current-password"), submitButton(t("erase"), "danger"))))),
];

export default { name: "account", isPage: true, draw };
