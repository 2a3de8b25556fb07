// A room between rounds, and for those who watch one.
import { h, region } from "../dom.js";
import { field, menu, select } from "../forms.js";
import { percent, t, term } from "../i18n.js";
import { shareBox } from "../links.js";
import { tell } from "../notices.js";
import { button, card, list, meter, table, verdict, who } from "../parts.js";
import { describe, loadWordChoices, selectionMenus } from "../selection.js";
import { request } from "../socket.js";
import { countdown } from "../stage.js";
import { onlineFriends, state, watchFriends } from "../state.js";
import { byScore, hearts } from "./round.js";

const TEAMS = [1, 2, 3, 4];
const HANDICAPS = [null, 0, 25, 50, 75, 100];

const teamName = team => `${t("label.team")} ${team}`;
const handicapName = share => `${t("label.handicap")}: ${share === null ? t("theme_auto") : percent(share / 100)}`;

/** A refused change must not stay in its control. */
const changer = part => (cmd, args) => request(cmd, args).catch(error => {
  part.redraw();
  throw error;
});

function drawSettings({ mode, language, selection, goal }, canEdit, change) {
  const setup = args => change("setup", args);
  const selectWords = part =>
    setup(Object.fromEntries(Object.entries(part).map(([name, value]) => [name, value ?? "any"])));
  if (!canEdit) {
    const summary = [term(mode), term(language), describe(selection),
      mode === "race" && `${t("argument.goal")}: ${goal}`];
    return h("p", summary.filter(Boolean).join(" · "));
  }
  return h(".settings",
    menu("mode", state.choices["setup.mode"], mode, mode => setup({ mode })),
    menu("language", state.choices["setup.language"], language, language => setup({ language })),
    selectionMenus(selection, selectWords),
    mode === "race" && field(t("argument.goal"), "goal",
      { type: "number", value: goal, onchange: ({ target }) => setup({ goal: Math.round(target.value) }) }));
}

function memberRow({ nick, state: doing, team, handicap }, host, mode, canEdit, change) {
  const adjuster = (cmd, argument, values, value, name) => canEdit
    ? select({ "aria-label": `${t(`label.${cmd}`)}: ${nick}` }, [...new Set([...values, value])], value,
      chosen => change(cmd, { nick, [argument]: chosen }), name)
    : value !== null && h("span.chip", name(value));
  return [
    who(nick, nick === host && t("label.host")),
    h("span.chip", { "data-tone": doing }, t(`label.state_${doing}`)),
    ["teams", "battle"].includes(mode) && h(".adjusters",
      mode === "teams" && adjuster("team", "team", TEAMS, team, teamName),
      adjuster("handicap", "percent", HANDICAPS, handicap, handicapName)),
  ];
}

const drawInvitations = friends => friends.length > 0 && list(friends, ({ nick }) => [
  who(nick),
  button(t("invite"), async () => tell(t("invitation_sent", await request("invite", { nick }))), "",
    { "aria-label": `${t("invite")} ${nick}` }),
]);

const drawStandings = players => players.length > 0 && card(t("round_is_on"),
  list(byScore(players), ({ nick, score, lives, wpm }, position) => [
    h("span.rank", position + 1),
    who(nick, [h(".heading", `${wpm} ${t("label.wpm")}`, hearts(lives)), meter(score, byScore(players)[0].score)]),
    h("b.score", score),
  ]));

const drawResult = ended => ended && card(null, table(
  ["nick", "score", "wpm", "accuracy"].map(name => t(`label.${name}`)),
  ended.players.map(({ nick, score, wpm, accuracy, ranked }) => [
    who(nick, ranked ? ended.bests.includes(nick) && t("personal_best") : t("unranked")),
    h("b.score", score), wpm, percent(accuracy),
  ])));

function drawHead(mode, ended, actions) {
  if (!ended) return verdict(term(mode), false, h("p", t(`about_${mode}`)), actions);
  const { winners, bests } = ended;
  const isWin = winners.includes(state.nick);
  const title = isWin ? t("won") : winners.length ? t("won_by", { nick: winners.join(", ") }) : t("round_over");
  return verdict(title, isWin || bests.includes(state.nick), h("p", t("lasted", ended)), actions);
}

export function createLobby(view) {
  const clock = countdown(view, "b");
  const actions = region(".stack", (doing, label, isCounting, isAlone) => [
    h(".row", doing === "settings" && button(t(label), () => request("ready"), "primary"),
      button(t("leave"), () => request("leave"))),
    isCounting ? h("p", t("starts_in"), " ", clock) : isAlone && h("p", t("needs_company")),
  ]);
  const head = region("div", (mode, ended) => drawHead(mode, ended, actions));
  const [result, standings] = [region("div", drawResult), region("div", drawStandings)];
  const settings = region("div", (chosen, canEdit) => drawSettings(chosen, canEdit, changer(settings)));
  const members = region("div", (all, ...rest) => list(all, member => memberRow(member, ...rest, changer(members))));
  const invitations = region("div", drawInvitations);
  const share = region(".stack", room =>
    [h("h2", `${t("label.room")} ${room}`), shareBox(t("room_link"), "room", room)]);
  const company = card(null, share, members, invitations);
  let latest;

  function update(...news) {
    if (news.length) latest = news;
    if (!latest) return;
    const [room, players, ended] = latest;
    const { mode } = room.settings;
    const canEdit = room.host === state.nick && !room.running;
    const present = nick => room.members.find(member => member.nick === nick);
    const label = ended ? "again" : mode === "solo" ? "start" : "ready";
    actions.update(present(state.nick).state, label, room.seconds !== null, mode !== "solo" && room.members.length < 2);
    head.update(mode, ended ?? null);
    result.update(ended ?? null);
    standings.update(ended ? [] : players);
    settings.update(room.settings, canEdit, state.topics, state.lists);
    members.update(room.members, room.host, mode, canEdit);
    invitations.update(onlineFriends().filter(friend => !present(friend.nick)).map(({ nick }) => ({ nick })));
    share.update(room.room);
    company.hidden = mode === "solo";
  }

  watchFriends(view, () => update());
  view.load(() => loadWordChoices().then(() => update()));
  return { clock, update, element: h(".narrow", head, result, standings, company, card(t("next_round"), settings)) };
}
