import { h, region } from "../dom.js";
import { field, form, submitButton } from "../forms.js";
import { t } from "../i18n.js";
import { button, card, empty, list, who } from "../parts.js";
import { request } from "../socket.js";
import { state } from "../state.js";
import { openClass, presence, PRESENCE_MS } from "./common.js";
import { listCards } from "./lists.js";

const classRow = ({ name, pupils }) => [
  who(name, presence(pupils)),
  button(t("open_class"), () => openClass(name), "", { "aria-label": `${t("open_class")} ${name}` }),
];

function draw(view) {
  const classes = region("div", all => (all.length ? list(all, classRow) : empty("classe", t("no_classes"))));
  view.load(async () => classes.update((await request("classes")).classes.filter(each => each.teacher === state.nick)),
    PRESENCE_MS);
  const create = form(async values => openClass((await request("create_class", values)).name),
    h(".inline", field(t("class_name"), "classroom", { maxlength: 40 }), submitButton(t("create_class"))));
  const [lists, upload] = listCards(view);
  return [h("h1", t("title_teach")), h(".columns", h(".stack", card(t("your_classes"), classes, create), lists), upload)];
}

export default { name: "teach", icon: "check", draw };
