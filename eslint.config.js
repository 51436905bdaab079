import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", ".venv", "site"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.worker, ...globals.serviceworker } } },
];
