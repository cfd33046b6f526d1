/** The folders of src/, from the top. Each may import only those that follow it. */
const SUBJECTS = [
  "replay",
  "fixes",
  "reverts",
  "pulls",
  "issues",
  "review",
  "proof",
  "lessons",
  "comments",
  "trust",
  "budget",
  "benchmarks",
];
const FLOORS = ["hosts", "app", ...SUBJECTS, "engine", "adapters", "policy", "domain", "text"];

/** What a subject or the engine may know of the outside world. */
const PORTS = [
  "^src/adapters/[a-z]+/[a-z-]*port\\.ts$",
  "^src/adapters/model/(structured|repository-tools|edit-tools|prices)\\.ts$",
  "^src/adapters/forge/diff/parse\\.ts$",
];

/** Files that decide. They are given facts, and so know no port, document or module of Node's that does I/O. */
const DECIDING = "^src/(pulls/(gate|status)/|[a-z]+/decide\\.ts$)";
const IO = "^(node:)?(fs|net|https?|child_process|timers)(/|$)";

const forbid = (name, from, to) => ({ name, severity: "error", from, to });
const anyOf = (folders) => `^src/(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    forbid("nothing-unresolved", {}, { couldNotResolve: true }),
    forbid("no-test-code-in-the-product", { path: "^src" }, { path: "^(test|bench|scripts)/" }),
    forbid(
      "no-development-libraries",
      { path: "^src" },
      { dependencyTypes: ["npm-dev"], pathNot: "/@types/" },
    ),
    forbid(
      "every-file-has-a-floor",
      { path: "^src/" },
      { path: "^src/", pathNot: [anyOf(FLOORS), "^src/version\\.ts$"] },
    ),
    ...FLOORS.slice(1).map((floor, above) =>
      forbid("imports-point-down", { path: anyOf([floor]) }, { path: anyOf(FLOORS.slice(0, above + 1)) }),
    ),
    forbid(
      "no-host-imports-another",
      { path: "^src/hosts/([^/]+)/" },
      { path: "^src/hosts/", pathNot: "^src/hosts/$1/" },
    ),
    forbid(
      "no-adapter-imports-another",
      { path: "^src/adapters/([^/]+)/" },
      { path: "^src/adapters/", pathNot: "^src/adapters/($1|network)/" },
    ),
    forbid(
      "ports-and-no-drivers",
      { path: anyOf([...SUBJECTS, "engine"]) },
      { path: "^src/adapters/", pathNot: PORTS },
    ),
    forbid(
      "deciding-does-no-io",
      { path: DECIDING },
      { path: ["^src/adapters/", "^src/engine/(documents|lease|repo-context)\\.ts$", IO] },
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
