import MarkdownIt from "markdown-it";
import { merge, mergeStatusOf, rebase } from "./merging.ts";
import { approve, unapprove } from "./reviews.ts";
import {
  DRAFT,
  type Item,
  LEVELS,
  labelsOf,
  levelOf,
  type MergeRequest,
  mayMerge,
  type User,
} from "./state.ts";
import type { World } from "./world.ts";

export type QuickAction = { name: string; argument: string };
type Act<On extends Item> = (world: World, item: On, by: User, argument: string) => unknown;

const labelsIn = (item: Item, argument: string) =>
  labelsOf(item.project).filter(({ name }) => argument.includes(name));

const ON_ANY: Record<string, Act<Item>> = {
  close: (world, item, by) => world.setState(item, by, "closed"),
  reopen: (world, item, by) => world.setState(item, by, "opened"),
  title: (world, item, by, title) => title && world.edit(item, by, { title }),
  label: (world, item, by, names) => world.setLabels(item, by, [...item.labels, ...labelsIn(item, names)]),
  unlabel(world, item, by, names) {
    const kept = item.labels.filter((label) => names && !labelsIn(item, names).includes(label));
    world.setLabels(item, by, kept);
  },
  lock: (_, item) => Object.assign(item, { isLocked: true }),
  confidential: (_, item) => item.kind === "issue" && Object.assign(item, { confidential: true }),
};

const ON_MERGE_REQUEST: Record<string, Act<MergeRequest>> = {
  approve,
  unapprove,
  rebase,
  merge: (world, request, by) =>
    mayMerge(by, request) && mergeStatusOf(request) === "mergeable" && merge(world, request, by),
  draft: (world, request, by) =>
    world.edit(request, by, { title: `Draft: ${request.title.replace(DRAFT, "")}` }),
  ready: (world, request, by) => world.edit(request, by, { title: request.title.replace(DRAFT, "") }),
  target_branch: (world, request, by, targetBranch) =>
    request.project.branches.has(targetBranch) && world.edit(request, by, { targetBranch }),
};

/** These are taken out of the text and recorded too, but change nothing here. */
const OTHERS = `add_child add_contacts add_email assign assign_reviewer award blocked_by blocks cc clone
  convert_to_ticket copy_metadata create_merge_request done due duplicate epic estimate health_status
  internal_note iteration labels link milestone move promote promote_to react reassign reassign_reviewer relabel
  relate remove_due_date remove_estimate remove_label remove_milestone remove_reviewer remove_time_spent
  request_review reviewer run_pipeline set_parent severity shrug spend spent submit_review subscribe tableflip
  todo type unassign unassign_reviewer unlink unlock unsubscribe weight zoom`.split(/\s+/);

const NAMES = new Set([...Object.keys(ON_ANY), ...Object.keys(ON_MERGE_REQUEST), ...OTHERS]);
const markdown = new MarkdownIt({ html: true });

/** A command is a line of a paragraph that stands in no quote, list, code or HTML block. */
export function extractQuickActions(text: string): { rest: string; actions: QuickAction[] } {
  const content = text.replaceAll("\r", "");
  const lines: (string | undefined)[] = content.split("\n");
  const actions: QuickAction[] = [];
  for (const { type, level, map } of /^\//m.test(content) ? markdown.parse(content, {}) : []) {
    if (type !== "paragraph_open" || level > 0) continue;
    for (let index = map[0]; index < map[1]; index++) {
      const [, name = "", argument = ""] = /^\/(\w+)(?: (.*)|\s*)$/s.exec(lines[index]) ?? [];
      if (!NAMES.has(name.toLowerCase())) continue;
      actions.push({ name: name.toLowerCase(), argument: argument.trim() });
      lines[index] = undefined;
    }
  }
  const rest = lines.filter((line) => line !== undefined).join("\n");
  return { rest: rest.trimEnd(), actions };
}

export function runQuickActions(world: World, item: Item, by: User, actions: QuickAction[]): void {
  for (const { name, argument } of actions) {
    world.quickActions.push({ name, argument, by, item });
    if (levelOf(item.project, by) < LEVELS.developer) continue;
    ON_ANY[name]?.(world, item, by, argument);
    if (item.kind === "merge_request") ON_MERGE_REQUEST[name]?.(world, item, by, argument);
  }
}
