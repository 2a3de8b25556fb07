import { h } from "./dom.js";
import { t, term } from "./i18n.js";
import { iconButton } from "./parts.js";
import { Refusal } from "./socket.js";

/** Attributes that keep a phone from changing what is typed. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** `submit` gets the values by name. It runs once at a time, and its refusal is shown in the form. */
export function form(submit, ...content) {
  const problem = h("p.error", { role: "alert" });
  let isBusy = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    problem.textContent = "";
    try {
      await submit(Object.fromEntries(new FormData(element)));
      element.reset();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = error.message;
    } finally {
      isBusy = false;
    }
  }
  const element = h("form.stack", { onsubmit }, content, problem);
  return element;
}

export const submitButton = (label, look = "primary") => h(`button.button.${look}`, label);

export const field = (label, name, attributes) =>
  h("label.field", h("span", label), h("input", { name, required: true, maxlength: 256, ...VERBATIM, ...attributes }));

export function passwordField(label, name, autocomplete) {
  const labelled = field(label, name, { type: "password", autocomplete });
  const input = labelled.lastChild;
  const reveal = iconButton("eye", t("reveal"), () => {
    input.type = input.type === "text" ? "password" : "text";
    reveal.ariaPressed = input.type === "text";
  });
  return h(".secret", labelled, reveal);
}

export const select = (attributes, values, chosen, choose, name = term) =>
  h("select", { onchange: ({ target }) => choose(values[target.selectedIndex]), ...attributes },
    values.map(value => h("option", { selected: value === chosen }, name(value))));

/** A drop-down for one of a command's arguments. */
export const menu = (argument, values, chosen, choose, name, label = t(`argument.${argument}`)) =>
  h("label.field", h("span", label), select({ name: argument }, values, chosen, choose, name));

export const switcher = (label, values, chosen, choose, name = term) =>
  h(".switcher", { role: "radiogroup", "aria-label": label }, values.map(value =>
    h("label", h("input",
      { type: "radio", name: label, value, checked: value === chosen, onchange: () => choose(value) }),
      h("span", name(value)))));
