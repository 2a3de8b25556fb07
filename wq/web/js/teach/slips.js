// New accounts, and the slips with their passwords.
import { on } from "../bus.js";
import { h, region } from "../dom.js";
import { form, submitButton } from "../forms.js";
import { t } from "../i18n.js";
import { button, card } from "../parts.js";
import { request } from "../socket.js";
import { className, textArea } from "./common.js";

// A message holds 4 KiB, and each password takes a while to hash.
const NAMES_AT_ONCE = 4;
const LONGEST_NAME = 100;

/** The server cannot show a password twice, so a slip is kept until it is put away. */
let slips = [];
let skipped = [];
let site;

const slip = ({ name, nick, password, classroom }) => h(".slip", h("b", name || nick),
  h("small", `Word Quizzle · ${classroom}`), h("p", site),
  h("p", `${t("label.nick")}: `, h("code", nick)), h("p", `${t("label.password")}: `, h("code", password)));

export const sheet = region(".handout", () => slips.length + skipped.length > 0 && card(t("slips"),
  h("p.soft", t("about_slips")),
  skipped.map(({ name, message }) => h("p.error", `${name}: ${message}`)),
  h(".row", button(t("slips_print"), () => print(), "primary"), button(t("slips_done"), putAway)),
  h(".slips", slips.map(slip))));

export function addressSlips(address = site) {
  site = address;
  sheet.update(site, t("slips"), slips, skipped);
}

function putAway() {
  slips = [];
  skipped = [];
  addressSlips();
}

function keep(reply, classroom) {
  const isCurrent = old => !reply.accounts.some(({ nick }) => nick === old.nick);
  slips = [...slips.filter(isCurrent), ...reply.accounts.map(account => ({ ...account, classroom }))];
  skipped.push(...reply.skipped);
  addressSlips();
}

export async function resetPassword(nick) {
  keep(await request("reset_password", { nick }), className());
  sheet.querySelector("button").focus();
}

export function accountsForm() {
  const box = textArea(t("pupil_names"), "text");
  const classroom = className();
  return form(async ({ text }) => {
    const names = text.trim().split(text.trim().includes("\n") ? "\n" : /[,;]/)
      .map(name => [...name.replace(/[\s,;]+/g, " ").trim()].slice(0, LONGEST_NAME).join("")).filter(Boolean);
    while (names.length) {
      keep(await request("create_pupils", { classroom, names: names.splice(0, NAMES_AT_ONCE).join("\n") }), classroom);
      box.lastChild.value = names.join("\n"); // After a refusal, only those still to do are left.
    }
    sheet.querySelector("button")?.focus();
  }, box, submitButton(t("create_accounts"), ""));
}

addEventListener("beforeunload", event => slips.length && event.preventDefault());
on("logged_out", () => slips.length + skipped.length && putAway());
