// To add a screen, list it here and give the catalogue its title_NAME. A screen has:
//   name, draw(view, data)  draw returns its elements; `view` is router.js's View
//   isPage                  #NAME opens it
//   icon, isListed()        its entry in the navigation, in this order
//   opensOn                 the events that open it, and come as `data`
//   layout, isGame          see View
import account from "./account.js";
import classmates from "./classmates.js";
import duel from "./duel.js";
import dungeon from "./dungeon.js";
import elsewhere from "./elsewhere.js";
import friends from "./friends.js";
import history from "./history.js";
import home from "./home.js";
import learn from "./learn.js";
import practice from "./practice.js";
import rankings from "./rankings.js";
import result from "./result.js";
import room from "./room.js";
import rooms from "./rooms.js";
import teaching from "../teach/index.js";
import welcome from "./welcome.js";

export default [home, learn, friends, rankings, history, ...teaching, account,
  classmates, practice, rooms, welcome, elsewhere, duel, result, room, dungeon];
