// What duels and typing rounds share: a screen that fits above the keyboard and keeps it open.
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { VERBATIM } from "./forms.js";
import { t } from "./i18n.js";
import { iconButton } from "./parts.js";

export const stageInput = (label, attributes) =>
  h("input", { ...VERBATIM, "aria-label": label, placeholder: label, autofocus: true, maxlength: 200,
    enterkeyhint: "send", ...attributes });

export const giveUpButton = leave =>
  iconButton("cross", t("give_up"), () => ask(t("give_up"), t("still_counts"), [t("give_up"), leave]));

/** A tap anywhere brings the keyboard up, and none puts it away. */
export function stage(input, ...content) {
  const onmousedown = event => {
    if (event.target === input) return;
    event.preventDefault();
    input.focus();
  };
  return h(".stage", { onmousedown }, content);
}

/** An element that shows the seconds left of the latest `start(seconds)`. */
export function countdown(view, spec, onSecond) {
  const element = h(spec, { role: "timer" });
  let ends = 0;
  function tick() {
    const left = Math.max(0, Math.ceil((ends - performance.now()) / 1000));
    if (element.textContent !== String(left)) onSecond?.(left);
    element.textContent = left;
  }
  element.start = seconds => {
    ends = performance.now() + seconds * 1000;
    tick();
  };
  view.every(200, tick);
  return element;
}
