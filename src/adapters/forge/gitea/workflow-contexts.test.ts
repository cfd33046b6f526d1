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
  expect(contextsOf(file(change))(context)).toBe(expected);
});

test("an empty file posts nothing, and an unread one anything", () => {
  expect([contextsOf("# Retired.\n")(TEST), contextsOf(undefined)(TEST)]).toEqual([false, true]);
});
