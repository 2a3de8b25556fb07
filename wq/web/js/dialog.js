// One modal question at a time.
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { notices } from "./notices.js";
import { button } from "./parts.js";

export const closeDialog = () => document.querySelector("dialog")?.close();

/** `actions` are [label, what to do] pairs. */
export function ask(title, text, ...actions) {
  const choice = ([label, action]) => button(label, () => (dialog.close(), action()), "danger");
  const onclose = () => {
    document.body.prepend(notices);
    dialog.remove();
  };
  const dialog = h("dialog.card", { "aria-label": title, onclose },
    h("h2", title), h("p.soft", text), h(".row", button(t("cancel"), closeDialog), actions.map(choice)));
  document.body.append(dialog);
  dialog.showModal();
  dialog.append(notices); // All outside it is inert, and a challenge may come meanwhile.
}
