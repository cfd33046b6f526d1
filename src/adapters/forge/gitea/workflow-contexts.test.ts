import { expect, test } from "vitest";
import { contextsOf } from "./workflow-contexts.ts";

const file = ({ name = "name: CI", on = "push", jobs = "{test: {}}" }) =>
  `${name}\non: ${on}\njobs: ${jobs}\n`;
const TEST = "CI / test (push)";
const MATRIX = "{test: {strategy: {matrix: {node: [22]}}}}";
const COMPUTED = `{a: {name: "test \${{ matrix.os }}"}}`;

test.each([
  ["its own job", {}, TEST, true],
  ["another workflow's", { name: "name: Lint" }, TEST, false],
  ["a name that only starts alike", {}, "CI 2 / test (push)", false],
  ["another job", { jobs: "{lint: {}}" }, TEST, false],
  ["another event", { on: "pull_request" }, TEST, false],
  ["one of a list of events", { on: "[release, push]" }, TEST, true],
  ["an event with filters", { on: "{push: {paths: [docs]}}" }, TEST, true],
  ["a trigger of Gitea's own", { on: "pull_request_sync" }, "CI / test (pull_request)", true],
  ["a job by its name", { jobs: "{a: {name: test}}" }, TEST, true],
  ["a named job by its id", { jobs: "{test: {name: Unit}}" }, TEST, false],
  ["a name from a merge key", { jobs: "{a: {x: &x {name: test}}, b: {<<: *x}}" }, TEST, true],
  ["a cell of a matrix", { jobs: MATRIX }, "CI / test (22) (push)", true],
  ["a cell with no matrix", {}, "CI / test (22) (push)", false],
  ["a computed name", { jobs: COMPUTED }, "CI / test linux (push)", true],
  ["what no computed name gives", { jobs: COMPUTED }, "CI / lint (push)", false],
  ["any job of a called workflow", { jobs: "{a: {uses: ./b.yml}}" }, TEST, true],
  ["no name", { name: "" }, "/ test (push)", true],
  ["a null name", { name: "name: ~" }, "/ test (push)", true],
  ["no name, on Gitea 1.27", { name: "" }, "ci.yml / test (push)", false],
  ["a number as it is written", { name: "name: 1.0" }, "1.0 / test (push)", true],
  ["any job of doubtful YAML", { jobs: "{lint: [" }, TEST, true],
  ["doubtful YAML of another name", { name: "name: Lint", jobs: "{test: [" }, TEST, false],
  ["anything past the limits", { name: "name: Lint", jobs: "[".repeat(100) }, TEST, true],
])("%s", (_name, change, context, expected) => {
  expect(contextsOf(file(change))(context)).toBe(Number(expected));
});

test("an empty file posts nothing, and an unread one anything", () => {
  expect([contextsOf("# Retired.\n")(TEST), contextsOf(undefined)(TEST)]).toEqual([0, 1]);
});

const value = (expression: string) => `\${{ ${expression} }}`;
const over = (name: string, matrix: string, id = "a") =>
  `${id}: {name: "${name}", strategy: {matrix: ${matrix}}}`;
const [BY_OS, GRID] = [`test ${value("matrix.os")}`, "os: [linux, mac], node: [20, 22]"];
const ON_REF = `{name: "test ${value("github.ref")}"}`;

test.each([
  ["two with one name", "a: {name: test}, b: {name: test}", "test", 2],
  ["a name and an id", "a: {name: test}, test: {}", "test", 2],
  ["another beside those", "a: {name: test}, test: {}, lint: {}", "lint", 1],
  [
    "one beside a called workflow and a computed name",
    `test: {}, b: {uses: ./b.yml}, c: ${ON_REF}`,
    "test",
    1,
  ],
  ["two with one expression", `a: ${ON_REF}, b: ${ON_REF}`, "test main", 2],
  ["cells that the server names", over("test", `{${GRID}}`), "test (20, mac)", 1],
  [
    "a cell of two jobs",
    `${over("test", `{${GRID}}`)}, ${over("test", `{${GRID}}`, "b")}`,
    "test (20, mac)",
    2,
  ],
  ["cells whose name leaves out an axis", over(BY_OS, `{${GRID}}`), "test mac", 2],
  ["cells whose name has each axis", over(`${BY_OS} ${value("matrix.NODE")}`, `{${GRID}}`), "test mac 20", 1],
  ["what an exclusion leaves", over(BY_OS, `{${GRID}, exclude: [{os: mac, node: 20}]}`), "test mac", 1],
  ["an inclusion that extends a cell", over(BY_OS, "{os: [mac], include: [{os: mac, x: 1}]}"), "test mac", 1],
  ["inclusions alone", over(BY_OS, "{include: [{os: mac, x: 1}, {os: mac, x: 2}]}"), "test mac", 2],
  [
    "two jobs over other values",
    `${over(BY_OS, "{os: [mac]}")}, ${over(BY_OS, "{os: [bsd]}", "b")}`,
    "test mac",
    1,
  ],
  ["a field of a value", over(value("matrix.on.os"), "{on: [{os: mac}, {os: bsd}]}"), "mac", 1],
  ["a name that cannot be worked out", over(`t ${value("matrix.os || 1")}`, `{${GRID}}`), "t mac", 1],
  ["a computed matrix", over(BY_OS, `"${value("fromJSON(vars.m)")}"`), "test mac", 1],
])("the jobs of one file that post a context: %s", (_name, jobs, shown, expected) => {
  expect(contextsOf(file({ jobs: `{${jobs}}` }))(`CI / ${shown} (push)`)).toBe(expected);
});
