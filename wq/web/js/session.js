// Logging in and out. The token lasts for the tab, unless the player asks to be remembered.
import { emit, on } from "./bus.js";
import { language } from "./i18n.js";
import { warn } from "./notices.js";
import { drop, request } from "./socket.js";
import { state } from "./state.js";

const LOGIN_ENDERS = ["banned", "kicked", "password_reset", "account_deleted"];

let keeper = sessionStorage.token ? sessionStorage : localStorage;
let token = keeper.token;

export async function logIn(nick, password, remember) {
  keeper = remember ? localStorage : sessionStorage;
  await enter("login", { nick, password });
  localStorage.returning = true;
}

export async function changePassword(passwords) {
  keeper.token = token = (await request("password", passwords)).token;
}

export function logOut() {
  request("logout");
  forget();
}

async function enter(cmd, args) {
  const login = await request(cmd, args);
  keeper.token = token = login.token;
  state.nick = login.nick;
  state.farewell = "";
  emit("logged_in", login);
}

function forget() {
  if (keeper.token === token) keeper.removeItem("token");
  state.nick = token = null;
  emit("logged_out");
}

const tellLanguage = () => request("lang", { language });

on("language", tellLanguage);
on("closing", ({ code, message }) => {
  if (LOGIN_ENDERS.includes(code)) {
    state.farewell = message;
    forget();
  } else if (!["replaced", "login_timeout"].includes(code)) warn(message);
});
on("connected", () => {
  tellLanguage();
  if (token) enter("resume", { token }).catch(({ code }) => (code === "bad_token" ? forget() : drop()));
  else forget();
});
