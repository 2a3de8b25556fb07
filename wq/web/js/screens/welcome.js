import { h } from "../dom.js";
import { field, form, passwordField, submitButton, switcher } from "../forms.js";
import { t } from "../i18n.js";
import { linkInAddress } from "../links.js";
import { tiles } from "../parts.js";
import { logIn } from "../session.js";
import { request } from "../socket.js";
import { languageSwitcher } from "./account.js";

function draw() {
  const link = linkInAddress();
  let way = localStorage.returning ? "log_in" : "sign_up";
  const password = passwordField(t("argument.password"), "password");
  const submit = submitButton();

  function choose(chosen) {
    way = chosen;
    submit.textContent = t(`${way}_now`);
    password.querySelector("input").autocomplete = way === "sign_up" ? "new-password" : "current-password";
  }

  async function enter({ nick, password, remember }) {
    if (way === "sign_up") await request("register", { nick: nick.trim(), password });
    await logIn(nick.trim(), password, remember);
  }

  choose(way);
  return h(".welcome",
    h(".hero.glazed", h("h1", tiles("WORD QUIZZLE", "en")), h("p", t("tagline"))),
    h(".stack",
      link && h("p.greeting", t(`greet_${link.kind}`, link)),
      switcher(t("title_account"), ["sign_up", "log_in"], way, choose, t),
      form(enter,
        field(t("argument.nick"), "nick", { autocomplete: "username", autofocus: matchMedia("(hover)").matches }),
        password,
        h("label.row", h("input", { type: "checkbox", name: "remember" }), t("argument.remember")),
        submit),
      languageSwitcher()));
}

export default { name: "welcome", layout: "bare", draw };
