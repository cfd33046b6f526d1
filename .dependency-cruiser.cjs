const FEATURES = "review|gate|readiness|conversation|trust|benchmarks|fix|replay";
const ADAPTERS = "forge|model|store|sandbox";
const HOSTS = "cli|setup|mcp|api|action|server|queue";
/** What a feature or the loop may know of the outside world. */
const PORTS = `^src/(${ADAPTERS})/[a-z-]*port\\.ts$|^src/model/(structured|repository-tools|edit-tools|prices)\\.ts$|^src/forge/diff/parse\\.ts$`;

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } }),
    forbid("nothing-unresolved", {}, { couldNotResolve: true }),
    forbid("no-test-code-in-the-product", { path: "^src" }, { path: "^(test|bench|scripts)/" }),
    forbid(
      "no-development-libraries",
      { path: "^src" },
      { dependencyTypes: ["npm-dev"], pathNot: "/@types/" },
    ),
    forbid(
      "domain-and-text-are-the-floor",
      { path: "^src/(domain|text|network)/" },
      { path: "^src/", pathNot: "^src/($1|domain|text)/" },
    ),
    forbid(
      "policy-knows-only-ports",
      { path: "^src/policy/" },
      { path: "^src/", pathNot: `^src/(policy|domain|text)/|${PORTS}` },
    ),
    forbid(
      "features-stand-alone",
      { path: `^src/(${FEATURES})/` },
      { path: "^src/", pathNot: `^src/($1|policy|domain|text)/|${PORTS}` },
    ),
    forbid(
      "adapters-stand-alone",
      { path: `^src/(${ADAPTERS})/` },
      { path: "^src/", pathNot: "^src/($1|domain|text|network)/|^src/version\\.ts$" },
    ),
    forbid(
      "the-loop-knows-no-adapter",
      { path: "^src/reconcile/" },
      { path: `^src/(${ADAPTERS}|${HOSTS}|network)/`, pathNot: PORTS },
    ),
  ],
  options: {
    exclude: { path: "^src/.*\\.test\\.ts$" },
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
