// The pieces that screens are made of.
import { h } from "./dom.js";
import { number } from "./i18n.js";
import { icon } from "./icons.js";

const GLAZES = 6;

export const unseen = text => h("span.unseen", text);
export const picture = name => h("img", { src: `art/${name}.svg`, alt: "" });
export const card = (title, ...content) => h("section.card", title && h("h2", title), content);

export const button = (label, onclick, look = "", attributes = {}) =>
  h(`button.button.${look}`, { type: "button", onclick, ...attributes }, label);

export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, "quiet", { "aria-label": label, title: label });

export const link = (label, page, look = "") => h(`a.button.${look}`, { href: `#${page}` }, label);

/** A text spelt in tiles, which shrink to fit their container. */
export function tiles(text, lang) {
  const words = text.normalize().split(" ").map(word => [...word]);
  const across = Math.min(16, Math.max(text.length / 2, ...words.map(word => word.length)));
  let order = 0;
  return h("span.tiles", { lang, "--across": across, "--rows": Math.ceil(text.length / across) }, unseen(text),
    words.map(word => h("span", { "aria-hidden": true },
      word.map(letter => h("span.tile", { "--i": order++ }, letter)))));
}

export function avatar(nick) {
  const letters = [...nick];
  const glaze = letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 997, 0) % GLAZES;
  return h("span.avatar", { "aria-hidden": true, "--glaze": `var(--glaze-${glaze})` }, letters[0].toUpperCase());
}

export const who = (nick, note) => h(".who", avatar(nick), h("div", h("b", nick), note && h("small", note)));

export const list = (items, row) => h("ul.list", items.map((item, position) => h("li", row(item, position))));

export const empty = (word, text, ...actions) =>
  h(".empty", h("div", { "aria-hidden": true }, tiles(word)), h("p.soft", text), actions);

export const meter = (value, most) => h(".meter", { "--share": most > 0 ? Math.max(0, value) / most : 0 });

/** `pairs` are [label, value]. */
export const figures = (...pairs) =>
  h("dl.figures", pairs.map(([label, value]) =>
    h("div", h("dt", label), h("dd", Number.isFinite(value) ? number(value) : value))));

export const table = (headings, rows) =>
  h("table", h("thead", h("tr", headings.map(heading => h("th", heading)))),
    h("tbody", rows.map(cells => h("tr", cells.map(cell => h("td", cell))))));

/** The head of a result, with confetti for a win. */
export const verdict = (text, isWin, ...more) =>
  h(".verdict.glazed", isWin && h(".confetti", Array.from({ length: 24 }, (_, i) =>
    h("i", { "--x": Math.random(), "--i": i, "--glaze": `var(--glaze-${i % GLAZES})` }))), h("h1", text), more);
