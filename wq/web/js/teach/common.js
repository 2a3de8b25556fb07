import { h } from "../dom.js";
import { VERBATIM } from "../forms.js";
import { language, t } from "../i18n.js";
import { go } from "../router.js";
import { Refusal, request } from "../socket.js";

// No event says that a pupil has joined or logged in.
export const PRESENCE_MS = 3000;

/** The open class is kept for the tab, so that a reload stays in it. */
export const className = () => sessionStorage.classroom ?? "";

export function openClass(name) {
  sessionStorage.classroom = name;
  go("classroom");
}

export const inClass = (cmd, args) => request(cmd, { classroom: className(), ...args });

export const watchClass = (view, draw) => view.load(() => inClass("class").then(draw, error => {
  if (error.code === "no_class") go("teach");
  else throw error;
}), PRESENCE_MS);

export async function transfer(path, query, options) {
  const authorization = `Bearer ${encodeURIComponent(sessionStorage.token ?? localStorage.token)}`;
  const response = await fetch(`${path}?${new URLSearchParams({ ...query, lang: language })}`,
    { headers: { authorization }, ...options }).catch(() => null);
  if (response?.ok) return response;
  throw new Refusal(await response?.json().catch(() => null) ?? { message: t("not_connected") });
}

export const textArea = (label, name, placeholder) =>
  h("label.field", h("span", label), h("textarea", { name, placeholder, rows: 4, required: true, ...VERBATIM }));

export const header = (page, parent, title, ...actions) =>
  h(".row.heading", h("div", h("a.soft", { href: `#${page}` }, `‹ ${parent}`), h("h1", title)), actions);

export const presence = pupils =>
  t("pupils_online", { online: pupils.filter(pupil => pupil.online).length, all: pupils.length });
