// The start, and where each change of login or address leads.
import { on } from "./bus.js";
import { loadLanguage, t } from "./i18n.js";
import { linkInAddress, proposeLink } from "./links.js";
import { complain, tell, withdrawAll } from "./notices.js";
import { current, followAddress, go, register, show } from "./router.js";
import screens from "./screens/index.js";
import { connect, Refusal } from "./socket.js";
import { state } from "./state.js";

function takeLink() {
  const link = linkInAddress();
  if (!link) return;
  history.replaceState(null, "", `#${current.screen.name}`);
  proposeLink(link);
}

on("logged_in", ({ playing }) => {
  if (!current || current.screen.name === "welcome") followAddress();
  else if (current.isGame && !playing) {
    go("history");
    tell(t("ended_meanwhile"));
  }
  takeLink();
});

on("logged_out", () => current?.screen.name === "welcome" || show("welcome"));
on("language", () => show(current.screen.name));

on("closing", ({ code }) => {
  if (code !== "replaced") return;
  state.nick = null;
  withdrawAll();
  show("elsewhere");
});

addEventListener("hashchange", () => {
  if (!state.nick) return current && show(current.screen.name);
  if (linkInAddress()) takeLink();
  else if (current.isGame) history.pushState(null, "", `#${current.screen.name}`);
  else followAddress();
});

addEventListener("unhandledrejection", event => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  if (event.reason.code !== "disconnected") complain(event.reason.message);
});

screens.forEach(register);
[state.choices] = await Promise.all([fetch("choices.json").then(response => response.json()), loadLanguage()]);
connect();
