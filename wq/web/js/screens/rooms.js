import { h, region } from "../dom.js";
import { field, form, submitButton } from "../forms.js";
import { t, term } from "../i18n.js";
import { joinRoom } from "../links.js";
import { button, card, empty, list, who } from "../parts.js";
import { request } from "../socket.js";
import { state } from "../state.js";

const REFRESH_MS = 3000;

const roomRow = ({ room, host, mode, language, players, running }) => [
  who(host, `${term(mode)} · ${term(language)} · ${t("label.players")}: ${players}`),
  button(t(running ? "watch" : "join"), () => joinRoom(room), running ? "" : "primary",
    { "aria-label": `${t(running ? "watch" : "join")} ${room}` }),
];

const modeButton = (mode, position) =>
  h("button.mode", { onclick: () => request("typing", { mode }), "--glaze": `var(--glaze-${position})` },
    h("b", term(mode)), h("small", t(`about_${mode}`)));

function draw(view) {
  const rooms = region("div", open => (open.length ? list(open, roomRow) : empty("vuoto", t("no_rooms"))));
  view.load(async () => rooms.update((await request("rooms")).rooms), REFRESH_MS);
  return [
    h("h1", t("title_rooms")),
    h(".columns",
      card(t("open_rooms"), rooms, form(({ room }) => joinRoom(room), h(".inline",
        field(t("room_number"), "room", { inputmode: "numeric", pattern: "\\d{1,9}" }), submitButton(t("join"), "")))),
      card(t("new_room"), h(".modes", state.choices["typing.mode"].map(modeButton)))),
  ];
}

export default { name: "rooms", isPage: true, draw };
