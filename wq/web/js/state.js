// What several screens need to know.
import { emit, on } from "./bus.js";
import { request } from "./socket.js";

// No event says that a friend has started a game.
const REFRESH_MS = 10000;

/** `choices` has each argument's values, as in "challenge.level". `farewell` says why the server ended a login. */
export const state = { nick: null, friends: [], blocked: [], topics: [], lists: [], choices: {}, farewell: "" };

async function refreshFriends() {
  const { friends, blocked } = await request("friends");
  Object.assign(state, { friends, blocked });
  emit("friends");
}

/** Calls `redraw` whenever the friends may have changed, while `view` lasts. */
export function watchFriends(view, redraw) {
  view.on("friends", redraw);
  view.load(refreshFriends, REFRESH_MS);
  if (state.friends.length) redraw();
}

export const onlineFriends = () => state.friends.filter(friend => friend.online);

/** Runs add_friend, remove_friend, block or unblock. */
export async function relate(cmd, nick) {
  const reply = await request(cmd, { nick });
  await refreshFriends();
  return reply;
}

on("presence", ({ nick, online }) => {
  Object.assign(state.friends.find(friend => friend.nick === nick) ?? {}, { online, busy: false });
  emit("friends");
});
on("friend_added", refreshFriends);
on("friend_removed", refreshFriends);
on("logged_out", () => Object.assign(state, { friends: [], blocked: [], lists: [] }));
