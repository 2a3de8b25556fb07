import { h } from "../dom.js";
import { field, form, passwordField, submitButton, switcher } from "../forms.js";
import { t } from "../i18n.js";
import { linkInAddress } from "../links.js";
import { tiles } from "../parts.js";
import { logIn } from "../session.js";
import { connection, Refusal, request } from "../socket.js";
import { state } from "../state.js";
import { languageSwitcher } from "./account.js";

const HAS_ACCOUNT_PERHAPS = ["nick_taken", "code_required", "registration_closed"];

function draw() {
  const link = linkInAddress();
  let way = localStorage.returning ? "log_in" : "sign_up";
  const password = passwordField(t("argument.password"), "password");
  const submit = submitButton();
  let hasCode = link.kind === "class";
  const codeField = field(t("argument.code"), "code", { required: false, value: hasCode && link.value });

  function choose(chosen) {
    way = chosen;
    codeField.hidden = !hasCode || way !== "sign_up";
    submit.textContent = t(`${way}_now`);
    password.querySelector("input").autocomplete = way === "sign_up" ? "new-password" : "current-password";
  }

  function askForCode(error) {
    if (error.code !== "code_required") throw error;
    hasCode = true;
    choose(way);
    codeField.lastChild.focus();
    throw new Refusal({ code: error.code, message: t("code_needed") });
  }

  async function enter({ nick, password, remember, code }) {
    await connection();
    if (way === "sign_up") {
      try {
        await request("register", { nick: nick.trim(), password, code: code.trim() || null });
      } catch (error) {
        // Whoever has a slip, or is at a new computer, is shown this form first.
        if (!HAS_ACCOUNT_PERHAPS.includes(error.code)) throw error;
        return logIn(nick.trim(), password, remember).catch(() => askForCode(error));
      }
      // Signing up with the code has answered the link.
      if (link.kind === "class") history.replaceState(null, "", code.trim() ? "#classmates" : "#home");
    }
    await logIn(nick.trim(), password, remember);
  }

  choose(way);
  return h(".welcome",
    h(".hero.glazed", h("h1", tiles("WORD QUIZZLE", "en")), h("p", t("tagline"))),
    h(".stack",
      state.farewell && h("p.greeting", { role: "alert" }, state.farewell),
      link && h("p.greeting", t(`greet_${link.kind}`, link)),
      switcher(t("title_account"), ["sign_up", "log_in"], way, choose, t),
      form(enter,
        field(t("argument.nick"), "nick", { autocomplete: "username", autofocus: matchMedia("(hover)").matches }),
        password, codeField,
        h("label.row", h("input", { type: "checkbox", name: "remember" }), t("argument.remember")),
        submit),
      languageSwitcher()));
}

export default { name: "welcome", layout: "bare", draw };
