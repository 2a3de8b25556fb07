// How pupils get into a class, at the size of a projector.
import { h, region } from "../dom.js";
import { t } from "../i18n.js";
import { link } from "../parts.js";
import { className, presence, watchClass } from "./common.js";

const MARGIN = 4;

export const siteOf = address => address.split("#")[0].replace(/\/$/, "");
export const joinCode = code => h("p.join-code", `${code.slice(0, 4)} ${code.slice(4)}`);

export function qrCode(rows) {
  const size = rows.length + 2 * MARGIN;
  const canvas = h("canvas.qr", { width: size, height: size, role: "img", "aria-label": t("qr_code") });
  const pen = canvas.getContext("2d");
  rows.forEach((row, y) => [...row].forEach((bit, x) => bit === "1" && pen.fillRect(x + MARGIN, y + MARGIN, 1, 1)));
  return canvas;
}

function draw(view) {
  const picture = region("div", qrCode);
  const words = region(".stack", (address, code, count) =>
    [h("b", siteOf(address)), h("div", t("argument.code"), joinCode(code)), h("p", count)]);
  watchClass(view, details => {
    picture.update(details.qr);
    words.update(details.link, details.code, presence(details.pupils));
  });
  return h(".wall.invitation.glazed", picture,
    h(".stack", h("h1", className()), words, link(t("back_to_class"), "classroom")));
}

export default { name: "invitation", layout: "bare", draw };
