// Words for people, from the server's catalogue.
import { emit } from "./bus.js";

export const LANGUAGES = { en: "English", it: "Italiano" };
export let language;
let messages;

export async function loadLanguage(wanted = localStorage.language ?? navigator.language.slice(0, 2)) {
  const chosen = wanted in LANGUAGES ? wanted : "en";
  messages = await (await fetch(`catalogue/${chosen}.json`)).json();
  document.documentElement.lang = language = chosen;
}

export async function chooseLanguage(wanted) {
  await loadLanguage((localStorage.language = wanted));
  emit("language");
}

/** A key without a section is in `web`. */
export const t = (key, details) =>
  messages[key.includes(".") ? key : `web.${key}`].replace(/\{(\w+)\}/g, (_, name) => details[name]);

export const capital = text => text.replace(/^./u, first => first.toUpperCase());

/** A level, topic or mode. An operator's own topics are not in the catalogue. */
export const term = name => capital(messages[`web.name_${name}`] ?? messages[`term.${name}`] ?? name);

export const languageName = code => new Intl.DisplayNames(language, { type: "language" }).of(code);

/** A game names only the language of its answers. This is the likely one of its words. */
export const otherLanguage = code => ({ en: "it", it: "en" })[code];

export const number = (value, options) => value.toLocaleString(language, options);
export const percent = share => number(share, { style: "percent" });
export const when = seconds =>
  new Date(seconds * 1000).toLocaleString(language,
    { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
