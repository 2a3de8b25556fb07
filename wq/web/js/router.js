// Which screen is up. screens/index.js says what a screen is.
import { emit, on } from "./bus.js";
import { closeDialog } from "./dialog.js";
import { fill } from "./dom.js";
import { t } from "./i18n.js";

const DEAF_MS = 800;
const main = document.querySelector("main");

export const screens = new Map();
export let current;

/** One showing of a screen. What it starts through these methods ends with it. */
class View {
  ending = new AbortController();

  constructor(screen) {
    this.screen = screen;
    /** While the server holds the player in a game, links and the Back button do not leave it. */
    this.isGame = Boolean(screen.isGame);
  }

  on(type, handler) {
    on(type, handler, this.ending.signal);
  }

  onKey(handler) {
    addEventListener("keydown", handler, { signal: this.ending.signal });
  }

  every(ms, action) {
    const timer = setInterval(() => document.hidden || action(), ms);
    this.ending.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** Runs `fetcher` now, after each reconnection, and every `ms` if given. */
  load(fetcher, ms) {
    this.on("logged_in", () => fetcher());
    if (ms) this.every(ms, fetcher);
    fetcher();
  }

  /** "page" has the navigation, "bare" has none, and "stage" fits above a phone's keyboard. */
  set layout(name) {
    document.body.dataset.layout = name;
  }

  focus() {
    const target = main.querySelector("[autofocus]") ?? main.querySelector("h1");
    if (target?.matches("h1")) target.tabIndex = -1;
    target?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

export function register(screen) {
  screens.set(screen.name, screen);
  for (const type of screen.opensOn ?? []) on(type, event => current.screen === screen || go(screen.name, event));
}

/** Shows a screen and leaves the address as it is. */
export function show(name, data) {
  const screen = screens.get(name);
  closeDialog();
  current?.ending.abort();
  current = new View(screen);
  current.layout = screen.layout ?? "page";
  document.title = `${t(`title_${name}`)} · Word Quizzle`;
  fill(main, screen.draw(current, data));
  current.focus();
  emit("screen");
}

export function go(name, data) {
  history[current.screen.isPage ? "pushState" : "replaceState"](null, "", `#${name}`);
  show(name, data);
}

export function followAddress() {
  const name = location.hash.slice(1);
  show(screens.get(name)?.isPage ? name : "home");
}

/** Keys and taps meant for a game that has just ended must not press what takes its place. */
export function deafen() {
  const swallow = event => {
    event.stopPropagation();
    if (!event.ctrlKey && !event.metaKey) event.preventDefault();
  };
  addEventListener("keydown", swallow, true);
  document.body.classList.add("deaf");
  setTimeout(() => {
    removeEventListener("keydown", swallow, true);
    document.body.classList.remove("deaf");
  }, DEAF_MS);
}
