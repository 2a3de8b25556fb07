// From what is in the text box to a finished word. It reads input events, since phone keyboards send no keys.
import { cue } from "../dom.js";

/** Only picks the word to light up and send. The server judges it. */
export const fold = text => text.toLowerCase().normalize("NFD").replace(/[\u0300\u0301’`]/g, "'");

/** `words` maps ids to {key}. `send` gets a word's id and the arguments of `type`. Returns a function to look again. */
export function followTyping(input, words, highlight, send) {
  let errors = 0;
  let isComposing = false;
  let didFit = true;

  const begun = text => [...words].filter(([, word]) => word.key.startsWith(fold(text)));
  const fits = text => !text || begun(text).length > 0;

  function slip(count) {
    errors += count;
    if (count) cue(input, "wrong");
  }

  // A key that fits no word is not kept. A keyboard that is composing must be left alone until it has finished.
  function read(insists) {
    const typed = input.value.trimStart();
    let text = typed;
    while (!fits(text)) text = text.slice(0, -1);
    const stray = typed.slice(text.length);
    if (didFit) slip(isComposing ? Number(/\p{L}/u.test(stray)) : stray.trim().length);
    didFit = !(isComposing && /\p{L}/u.test(stray));
    if (!isComposing && input.value !== text) input.value = text;
    if (!isComposing || !stray) finish(text, insists || stray.startsWith(" "));
    input.ariaInvalid = !didFit;
    highlight(fits(input.value) ? input.value : text);
  }

  // A word that begins a longer one waits for a space or Enter.
  function finish(text, insists) {
    const candidates = begun(text);
    const whole = candidates.filter(([, word]) => word.key === fold(text));
    if (!whole.length || !(insists || whole.length === candidates.length)) return;
    const move = { text, at: performance.now(), errors };
    clear();
    errors = 0;
    send(whole[0][0], move);
  }

  function clear() {
    input.value = "";
    isComposing = false;
  }

  function endComposition(insists) {
    isComposing = false;
    read(insists);
  }

  input.addEventListener("input", event => {
    isComposing = event.isComposing;
    read();
  });
  input.addEventListener("compositionend", () => endComposition());
  input.form.addEventListener("submit", event => {
    event.preventDefault();
    endComposition(true);
  });
  return () => {
    if (didFit && !fits(input.value.replace(/\P{L}$/u, ""))) clear(); // Its word has gone. A dead key may be pending.
    read();
  };
}
