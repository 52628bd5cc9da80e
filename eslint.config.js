import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", ".tools/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-unused-vars": ["error", { argsIgnorePattern: "^_" }] },
  },
];
