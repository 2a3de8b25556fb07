import { h } from "./dom.js";

const PATHS = {
  play: "M7 4l13 8-13 8z",
  friends: "M9 4a4 4 0 1 0 .01 0M2 21c0-8 14-8 14 0M17 5c3 1 3 5 0 6m2 4c2 1 3 3 3 6",
  trophy: "M7 3h10v7a5 5 0 0 1-10 0zM7 5H3c0 4 1 6 4 6m10-6h4c0 4-1 6-4 6m-5 4v6m-4 0h8",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 3",
  cross: "M6 6l12 12M18 6L6 18",
  check: "M4 13l5 5L20 7",
  dash: "M8 12h8",
  arrow: "M4 12h16m-6-6l6 6-6 6",
  heart: "M12 21C-6 9 7-2 12 7c5-9 18 2 0 14z",
  sword: "M21 3h-5L7 14l3 3 11-9zM5 12l7 7m-4-3l-5 5",
  potion: "M9 3h6m-5 0v6a6.5 6.5 0 1 0 4 0V3M6 15h12",
  door: "M13 3H5v18h8m-2-9h10m-4-4l4 4-4 4",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0m10-2a2 2 0 1 0 .01 0",
  chart: "M4 4v16h17M8 15l4-5 3 3 5-7",
  more: "M5 11v2m7-2v2m7-2v2",
};

export const icon = name => h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
