// The connection: requests with their replies, and coming back after a loss.
import { emit, on } from "./bus.js";
import { t } from "./i18n.js";

const QUIET_MS = 20000;
const REPLY_MS = 6000;
const PASSWORD_MS = 60000; // Hashes queue when a whole class logs in at once.
const LONGEST_RETRY_MS = 4000;

/** One that nobody catches is shown to the player. */
export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

const awaited = [];
let socket, timer;
let failures = 0;
let closedFor;

const lost = () => new Refusal({ code: "disconnected", message: t("not_connected") });

/** For what can wait a moment while the connection is renewed. */
export const connection = () => new Promise(resolve => {
  if (socket?.readyState === WebSocket.OPEN && !closedFor) return resolve();
  on("connected", resolve, AbortSignal.timeout(REPLY_MS));
  setTimeout(resolve, REPLY_MS);
});

export function request(cmd, args) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw lost();
    socket.send(JSON.stringify({ cmd, ...args }));
    const patience = /^(register|login|delete_account|create_pupils)$|password/.test(cmd) ? PASSWORD_MS : REPLY_MS;
    if (awaited.push({ resolve, reject, patience }) === 1) watch();
  });
}

/** A hidden tab waits, or it would take the login from the one that the player is looking at. */
export function connect() {
  if (socket || closedFor === "replaced" || document.hidden) return;
  closedFor = null;
  socket = new WebSocket(new URL("ws", location).href.replace("http", "ws"));
  socket.onopen = () => emit("connected");
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = drop;
  schedule(drop, REPLY_MS);
}

export function drop() {
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  for (const { reject } of awaited.splice(0)) reject(lost());
  if (!["replaced", "login_timeout"].includes(closedFor)) emit("disconnected");
  schedule(connect, Math.min(250 * 2 ** failures++, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2));
}

function schedule(action, ms) {
  clearTimeout(timer);
  timer = setTimeout(action, ms);
}

function receive(message) {
  if (message.type === "ok") awaited.shift().resolve(message);
  else if (message.type === "error") awaited.shift().reject(new Refusal(message));
  else emit(message.type, message);
  watch();
}

// A browser can take minutes to notice that a network has gone.
function watch() {
  if (awaited.length) schedule(drop, awaited[0].patience);
  else schedule(() => request("ping"), QUIET_MS);
}

on("closing", ({ code }) => (closedFor = code));
for (const type of ["logged_in", "logged_out"]) on(type, () => (failures = 0));
addEventListener("online", connect);
document.addEventListener("visibilitychange", connect);
