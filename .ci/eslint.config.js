// A page's scripts share one scope, so the rules that need a file to stand alone are left out.
const rules = [
  "no-const-assign", "no-dupe-else-if", "no-dupe-keys", "no-duplicate-case", "no-eval", "no-fallthrough",
  "no-implied-eval", "no-redeclare", "no-self-compare", "no-unreachable", "no-unsafe-negation", "no-var", "use-isnan",
  "valid-typeof",
];

module.exports = [{
  languageOptions: { sourceType: "script" },
  rules: {
    ...Object.fromEntries(rules.map((rule) => [rule, "error"])),
    eqeqeq: ["error", "smart"],
    "no-unused-vars": ["error", { vars: "local" }],
  },
}];
