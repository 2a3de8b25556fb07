// Building elements. Strings only ever become text nodes.

const SVG_TAGS = ["svg", "path", "line", "circle", "rect", "text"];

/** h("a.big", {href, onclick, "--size": 2}, ...children). The attributes are optional; false and null are left out. */
export function h(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(rest[0]?.constructor === Object ? rest.shift() : {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

const identity = control =>
  control.name ? control.name + (control.type === "radio" && control.value) : control.ariaLabel || control.textContent;

/** An element whose `update(...data)` redraws it if the data changed, and keeps the focus on the same control. */
export function region(spec, draw) {
  const element = h(spec);
  let shown;
  element.redraw = () => {
    const focused = element.contains(document.activeElement) && identity(document.activeElement);
    fill(element, draw(...JSON.parse(shown)));
    [...element.querySelectorAll("a, button, input, select")].find(each => identity(each) === focused)?.focus();
  };
  element.update = (...data) => {
    const before = shown;
    shown = JSON.stringify(data);
    if (shown !== before) element.redraw();
  };
  return element;
}

/** Plays the animation that the style sheet ties to `data-cue`, from its start. */
export function cue(element, name) {
  delete element.dataset.cue;
  element.getBoundingClientRect();
  element.dataset.cue = name;
}
