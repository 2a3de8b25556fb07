// A teacher's word lists. A new one is shown as the server understood it before it is saved.
import { ask } from "../dialog.js";
import { fill, h, region } from "../dom.js";
import { field, form, submitButton } from "../forms.js";
import { capital, languageName, number, t } from "../i18n.js";
import { tell } from "../notices.js";
import { button, card, figures, iconButton, list, table, who } from "../parts.js";
import { Refusal, request } from "../socket.js";
import { state } from "../state.js";
import { textArea, transfer } from "./common.js";

const LARGEST_FILE = 5 * 2 ** 20;
const CODES = "ar ca cs da de el en es fi fr hi hu it ja ko la nl no pl pt ro ru sq sv tr uk zh".split(" ");

const nameOf = code => capital(languageName(code));
const languageMenu = (label, name, chosen) => h("label.field", h("span", label), h("select", { name },
  CODES.map(value => h("option", { value, selected: value === chosen }, nameOf(value)))
    .sort((one, other) => one.text.localeCompare(other.text))));

async function send(body, query) {
  if (body.size > LARGEST_FILE) throw new Refusal({ message: t("list_too_large") });
  return (await transfer("lists", query, { method: "POST", body })).json();
}

function uploader(onSaved) {
  const element = h(".stack");

  function choose() {
    const picker = h("input", { type: "file", onchange: () => picker.files[0] && byFile.requestSubmit() });
    const byFile = form(() => {
      const [file] = picker.files;
      picker.value = ""; // So that the same file can be chosen again, once mended.
      return preview(file, file.name.replace(/\.\w+$/, "").replace(/[^\p{L}\d]+/gu, " ").trim().slice(0, 40));
    }, h("label.field", h("span", t("list_file")), picker));
    fill(element, byFile, form(({ text }) => preview(new Blob([text]), ""),
      textArea(t("list_paste"), "text", "gatto = cat\ncasa = house, home"), submitButton(t("list_check"), "")));
  }

  async function preview(body, value) {
    const { words, bare, topics, sample, languages: [from, to] } = await send(body);
    async function save(values) {
      await send(body, values);
      tell(t("list_saved"));
      choose();
      onSaved();
    }
    fill(element, figures([t("label.words"), words], [t("list_bare"), bare]),
      topics.length > 0 && h("p.soft", `${t("label.topic")}: ${topics.join(", ")}`),
      table([t("label.word"), t("label.answers")], sample.map(([word, all]) => [h("b", word), all.join(" | ") || "—"])),
      form(save, field(t("list_name"), "name", { value, maxlength: 40, pattern: ".*\\S.*" }),
        h(".inline", languageMenu(t("list_from"), "from", from), languageMenu(t("list_to"), "to", to)),
        h("small", t("list_replaces")), h(".row", submitButton(t("list_save")), button(t("cancel"), choose))));
    element.querySelector("input").focus();
  }

  choose();
  return element;
}

export function listCards(view) {
  const row = ({ name, languages, words }) => [
    who(name, `${languages.map(nameOf).join(" → ")} · ${t("label.words")}: ${number(words)}`),
    iconButton("cross", `${t("list_delete")} ${name}`, () =>
      ask(name, t("list_gone"), [t("list_delete"), () => request("delete_list", { list: name }).then(load)])),
  ];
  const lists = region("div", all => (all.length ? list(all, row) : h("p.soft", t("no_lists"))));
  const isOwn = ({ id }) => id.startsWith(`${state.nick}/`);
  const load = async () => lists.update((await request("lists")).lists.filter(isOwn));
  view.load(load);
  return [card(t("your_lists"), lists), card(t("list_new"), uploader(load))];
}
