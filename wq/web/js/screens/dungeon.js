import { cue, fill, h, region } from "../dom.js";
import { capital, t } from "../i18n.js";
import { icon } from "../icons.js";
import { announce } from "../notices.js";
import { button, card, meter, picture } from "../parts.js";
import { deafen, go } from "../router.js";
import { request } from "../socket.js";
import { dungeonFigures } from "./rankings.js";

const MOVES = [["fight", "sword"], ["drink", "potion"], ["flee", "door"]];

function gauge(name, label) {
  const [amount, change, bar] = [h("b"), h("span.change", { "aria-hidden": true }), meter(0, 0)];
  const element = h(`.gauge.${name}`, h("span", label), " ", change, amount, bar);
  element.update = (scene, difference) => {
    amount.textContent = scene[name];
    bar.style.setProperty("--share", scene[name] / scene[`top_${name}`]);
    change.textContent = difference ? `${difference > 0 ? "+" : "−"}${Math.abs(difference)}` : "";
    cue(change, "bump");
  };
  return element;
}

function draw(view, first) {
  const gauges = [gauge("monster", t("label.monster")), gauge("health", t("label.you")),
    gauge("potion", t("label.potion"))];
  const [title, story, lair] = [h("h1"), h("p.story"), h(".lair")];
  const record = region("div", dungeonFigures);
  const actions = region(".moves", (outcome, hasPotion) => outcome
    ? [outcome !== "lost" && button(t("again"), () => play("again"), "primary"), button(t("home"), leave)]
    : MOVES.map(([move, symbol], position) =>
      button([icon(symbol), t(move), h("kbd", { "aria-hidden": true }, position + 1)],
        () => play(move), position ? "" : "primary",
        { "aria-keyshortcuts": position + 1, disabled: move === "drink" && !hasPotion })));
  let isAwaiting;

  async function play(cmd) {
    if (isAwaiting) return;
    isAwaiting = true;
    present(await request(cmd, cmd === "dungeon" && { resumable: true }).finally(() => (isAwaiting = false)));
    if (document.activeElement === document.body) actions.firstChild.focus();
  }

  async function leave() {
    if (view.isGame) await request("leave");
    go("home");
  }

  function present(scene) {
    const { outcome, species, dealt, taken, drunk } = scene;
    const monster = t(`monster.${species}`);
    view.isGame = outcome !== "lost";
    title.textContent = outcome ? t(outcome) : capital(monster);
    story.textContent = capital(t(`story.${scene.story}`, { ...scene, monster }));
    if (lair.dataset.species !== species) fill(lair, picture(species)).dataset.species = species;
    cue(lair, scene.story);
    [-dealt, drunk - taken, -drunk].forEach((difference, position) => gauges[position].update(scene, difference));
    actions.update(outcome, scene.potion > 0);
    record.update(scene.record);
    announce(`${story.textContent} ${outcome ? t(outcome) : t("dungeon_state", scene)}`);
    if (outcome) deafen();
  }

  view.onKey(({ key, repeat, ctrlKey, altKey, metaKey }) => {
    if (repeat || ctrlKey || altKey || metaKey) return;
    actions.querySelector(`[aria-keyshortcuts="${Number(key)}"]`)?.click();
  });
  view.on("dungeon_resumed", ({ scene }) => present(scene));
  present(first.scene);
  return h(".narrow", h(".cave.glazed", title, lair, story, h(".gauges", gauges)), actions, card(null, record));
}

export default { name: "dungeon", layout: "bare", isGame: true, opensOn: ["dungeon_resumed"], draw };
