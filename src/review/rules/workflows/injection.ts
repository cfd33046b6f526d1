import type { Rule } from "../rule.ts";
import { introduced, quoted, type Sighting } from "../sides.ts";
import { eachWorkflow } from "./each-workflow.ts";
import { referencesIn, variablesFrom } from "./expressions.ts";
import { actionFinder, isInput, isOutOfView, isScript, isWorkflow, type Setting } from "./settings.ts";

const UNTRUSTED = [
  /^github\.head_ref$/,
  /^github\.event\..*\b(title|body|message|page_name|head_branch|head_ref|display_title)$/,
  /^github\.event\.changes\.(title|body)\.from$/,
  /^github\.event\..*\b(author|committer)\.(name|email)$/,
  /^github\.event\..*\bhead\.(ref|label)$/,
  /^github\.event\..*\b(head\.repo|head_repository|forkee)\.(description|homepage|default_branch)$/,
  // Objects that hold such text, as `toJSON` would print them.
  /^github(\.event)?(\.\*)?$/,
  /^github\.event\.(issue|pull_request(\.head)?|comment|review|discussion|commits|head_commit|pages|workflow_run)(\.\*)?$/,
];
/** Only people with write access can word these. */
const MAINTAINERS_OWN = /^github\.event\.(release|inputs|client_payload)\.|\.milestone\./;

const holdsSteps = (path: string) => isWorkflow(path) || /(^|\/)action\.ya?ml$/i.test(path);

const isUntrusted = (context: string) =>
  !MAINTAINERS_OWN.test(context) && UNTRUSTED.some((pattern) => pattern.test(context));

export const workflowInjection: Rule = (input) =>
  eachWorkflow(input, holdsSteps, ({ before, after }) => introduced(injections(before), injections(after)));

function injections(settings: Setting[]): Sighting[] {
  const tainted = variablesFrom(settings, isUntrusted);
  const actionOf = actionFinder(settings);
  const isCode = (setting: Setting) => isScript(setting) || isScriptInput(setting, actionOf(setting));
  return settings.filter(isCode).flatMap((script) => {
    const lines = script.source.split("\n").map((text) => text.trim());
    return referencesIn(script)
      .filter(({ context }) => isUntrusted(context) || tainted.has(context))
      .map(({ context, line }) => ({
        // With the start of its line, so that of two uses the new one is reported.
        key: `${context} ${lines[line - script.line]?.slice(0, 80)}`,
        line,
        message: `${quoted(context)} holds text that a stranger chooses, and it is pasted into this script before the script runs. Pass it through \`env:\` and read it as a quoted variable.`,
      }));
  });
}

function isScriptInput(setting: Setting, action: string | undefined): boolean {
  if (!isInput(setting, "script")) return false;
  return action === undefined ? isOutOfView(setting.path[0]) : /github-script|ssh-action/i.test(action);
}
