import { addedLines } from "../../../domain/diff.ts";
import type { Rule } from "../rule.ts";
import { introduced } from "../sides.ts";
import { eachWorkflow } from "./each-workflow.ts";
import { referencesIn, variablesFrom } from "./expressions.ts";
import { actionFinder, isInput, isOutOfView, isScript, isWorkflow, type Setting } from "./settings.ts";

const PRIVILEGED = ["pull_request_target", "workflow_run"];
const HEAD =
  /^github\.head_ref$|^github\.event\.(pull_request|workflow_run)\.(.*\.)?(head\.(sha|ref|repo\.\w+)|merge_commit_sha|head_(sha|branch|commit\.id|repository\.\w+))$/;
const PULL_REF = /\bpull\/.{1,120}\/(head|merge)\b/;
// Fetching alone runs nothing, and is the safe way to read a pull request's files.
const CHECKS_OUT =
  /\bgit\s(.{0,80}\s)?(checkout|switch|reset|merge|pull|rebase|cherry-pick|worktree|clone)\s/;
const GH_CHECKOUT = /\b(gh|hub|tea)\s+(pr|pulls)\s+(checkout|co)\b/;

type Checkout = { key: string; line: number; trigger: string };

export const workflowCheckout: Rule = (input) =>
  eachWorkflow(input, isWorkflow, ({ file, before, after }) => {
    const found = introduced(checkouts(before), checkouts(after));
    const added = addedLines(file);
    const isAdded = new Set(added.map(({ newLine }) => newLine));
    const triggerLine = added.find(({ text }) => PRIVILEGED.some((event) => text.includes(event)))?.newLine;
    return found.map(({ line, trigger }) => ({
      line: isAdded.has(line) ? line : (triggerLine ?? line),
      message: `The pull request's own code is checked out (line ${line}) under \`${trigger}\`, which has secrets and a write token. Use the \`pull_request\` trigger, or check out the base branch only.`,
    }));
  });

function checkouts(settings: Setting[]): Checkout[] {
  const trigger = privilegedTrigger(settings);
  if (!trigger) return [];
  const variables = variablesFrom(settings, (context) => HEAD.test(context));
  const actionOf = actionFinder(settings);
  const namesHead = (setting: Setting) =>
    PULL_REF.test(setting.source) ||
    referencesIn(setting).some(({ context }) => HEAD.test(context) || variables.has(context)) ||
    [...setting.source.toLowerCase().matchAll(/\$\{?(\w+)/g)].some(
      ([, name]) => name === "github_head_ref" || variables.has(`env.${name}`),
    );
  const isCheckoutInput = (setting: Setting) =>
    (isInput(setting, "ref") || isInput(setting, "repository")) &&
    /checkout/i.test(actionOf(setting) ?? "checkout");
  const inputs = settings.filter((setting) => isCheckoutInput(setting) && namesHead(setting));
  const commands = settings.filter(isScript).flatMap((script) => checkoutCommands(script, namesHead));
  return [...inputs, ...commands].map(({ value, line }) => ({ key: value, line, trigger }));
}

function checkoutCommands(script: Setting, namesHead: (setting: Setting) => boolean): Setting[] {
  let fetchedHead = false;
  return script.source
    .split("\n")
    .map((source, index) => ({ ...script, source, value: source.trim(), line: script.line + index }))
    .filter((command) => {
      if (command.value.startsWith("#")) return false;
      fetchedHead ||= /\bgit\s+(fetch|remote)\b/.test(command.value) && namesHead(command);
      return (
        GH_CHECKOUT.test(command.value) ||
        (CHECKS_OUT.test(command.value) && (fetchedHead || namesHead(command)))
      );
    });
}

function privilegedTrigger(settings: Setting[]): string | undefined {
  for (const { path, value } of settings) {
    if (path[0] !== "on" && !isOutOfView(path[0])) continue;
    const name = PRIVILEGED.find((event) => path[1] === event || (path.length <= 2 && value === event));
    if (name) return name;
  }
  // This context exists under no other trigger, so it tells of one that is out of view.
  const telling = settings.find(
    ({ path, source }) => isOutOfView(path[0]) && source.includes("github.event.workflow_run."),
  );
  return telling && "workflow_run";
}
