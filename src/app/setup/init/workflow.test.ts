import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { UsageError } from "../../../domain/errors.ts";
import { isTrustedEvent } from "../../../domain/own-job.ts";
import { workflowText } from "./workflow.ts";

const USUAL = {
  action: "acme/reeve@v1",
  modelKey: "OPENAI_API_KEY",
  ciWorkflows: ["CI"],
  allowsPullRequestTarget: true,
};
const workflow = (changes = {}) => parse(workflowText({ ...USUAL, ...changes }));
const action = parse(readFileSync(new URL("../../../../action.yml", import.meta.url), "utf8"));

test.each([true, false])(
  "only trusted events start it (pull_request_target: %s)",
  (allowsPullRequestTarget) => {
    const { on } = workflow({ allowsPullRequestTarget });
    expect(Object.keys(on).filter((event) => !isTrustedEvent(event))).toEqual([]);
    expect("pull_request_target" in on).toBe(allowsPullRequestTarget);
    expect(on.workflow_run.types.includes("requested")).toBe(!allowsPullRequestTarget);
    expect(on.schedule).toHaveLength(allowsPullRequestTarget ? 1 : 2);
  },
);

test.each([
  ["ANTHROPIC_API_KEY", "anthropic-api-key"],
  ["OPENAI_API_KEY", "openai-api-key"],
  ["GOOGLE_GENERATIVE_AI_API_KEY", "google-api-key"],
  ["MY_KEY", "model-api-key"],
])("%s goes to the only step, as an input that the action has", (modelKey, input) => {
  const { steps } = workflow({ modelKey }).jobs.reeve;
  expect(steps).toMatchObject([
    { uses: USUAL.action, with: { [input]: expect.stringContaining(`secrets.${modelKey}`) } },
  ]);
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(steps[0].with)));
});

test.each([
  [["CI", "CI", "Reeve"], ["CI"]],
  [
    ['Build: "all" # now', "true"],
    ['Build: "all" # now', "true"],
  ],
  [["C++ [arm]"], ["C\\+\\+ \\[arm\\]"]],
  [[], undefined],
])("it waits for %j", (ciWorkflows, patterns) => {
  expect(workflow({ ciWorkflows }).on.workflow_run?.workflows).toEqual(patterns);
});

test.each([{ action: "acme/reeve" }, { action: "acme/reeve@v1\nrun: x" }])("%j is refused", (changes) =>
  expect(() => workflow(changes)).toThrow(UsageError),
);
