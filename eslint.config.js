import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  {
    files: ["wq/web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: ["error", "smart"],
      "no-restricted-properties": ["error", ...markup.map(property => ({ property, message: "Text stays text." }))],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
