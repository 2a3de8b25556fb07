// The teacher's screens.
import { on } from "../bus.js";
import { current, show } from "../router.js";
import board from "./board.js";
import classroom from "./classroom.js";
import desk from "./desk.js";
import invitation from "./invitation.js";
import marks from "./marks.js";

const pages = [desk, classroom, invitation, marks];
desk.isListed = () => desk.isPage;

// This runs before main.js follows the address.
on("logged_in", ({ teacher, playing }) => {
  for (const page of pages) page.isPage = teacher;
  if (playing || location.hash !== "#board") return;
  history.replaceState(null, "", "#marks");
  if (teacher && current) show("marks");
});

export default [...pages, board];
