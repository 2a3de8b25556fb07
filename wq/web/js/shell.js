// What surrounds the screens: navigation, the theme and the size of the stage.
import { on } from "./bus.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { icon } from "./icons.js";
import { avatar, picture } from "./parts.js";
import { current, screens } from "./router.js";
import { state } from "./state.js";

const root = document.documentElement;
const connection = document.getElementById("connection");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme() {
  const { theme = "auto" } = localStorage;
  root.dataset.theme = theme === "auto" ? (prefersDark.matches ? "dark" : "light") : theme;
}

// On iOS the keyboard covers the page instead of shrinking it.
function fitViewport() {
  root.style.setProperty("--visible-height", `${visualViewport.height * visualViewport.scale}px`);
  root.style.setProperty("--visible-top", `${visualViewport.scale > 1 ? 0 : visualViewport.offsetTop}px`);
}

const entry = (name, ...content) =>
  h("a", { href: `#${name}`, "aria-current": current.screen.name === name && "page" }, content);

on("screen", () => fill(document.getElementById("top"), state.nick && [
  h("a.brand", { href: "#home" }, picture("logo"), "Word Quizzle"),
  h("nav", [...screens.values()].filter(screen => screen.icon && (screen.isListed?.() ?? true))
    .map(screen => entry(screen.name, icon(screen.icon), t(`title_${screen.name}`)))),
  h(".me", entry("account", h("span.unseen", t("title_account"), ": "), h("b", state.nick), avatar(state.nick))),
]));

on("disconnected", () => (connection.textContent ||= t("reconnecting")));
on("connected", () => (connection.textContent = ""));
prefersDark.onchange = applyTheme;
visualViewport.onresize = visualViewport.onscroll = fitViewport;
applyTheme();
fitViewport();
