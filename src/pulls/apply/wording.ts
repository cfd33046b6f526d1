import type { Finding } from "../../domain/finding.ts";
import { may } from "../../policy/abilities.ts";
import type { Policy } from "../../policy/schema.ts";
import {
  diffBlock,
  isShownAltered,
  linesOf,
  nativeBlock,
  type Suggestion,
  suggestionOf,
  suggestionsOf,
} from "../../review/suggestion.ts";
import { codeSpan, inlineText } from "../../text/markdown-safe.ts";
import { clip, count, shortCommit } from "../../text/words.ts";
import { isAdmitted } from "../admission.ts";
import type { PullFacts } from "../facts.ts";
import type { Pushed } from "../push/push.ts";
import type { Applied } from "./edits.ts";

const MAX_LISTED = 20;
const MAX_SECTION = 20_000;

const placeOf = (suggestion: Suggestion) => `${codeSpan(clip(suggestion.path, 200))}, ${linesOf(suggestion)}`;

const ALTERED =
  "Signs that could set off a bot are altered above, so do not copy from it. `/reeve apply` uses the real ones.";

const shownDiff = (suggestion: Suggestion) =>
  isShownAltered(suggestion) ? `${diffBlock(suggestion)}\n\n${ALTERED}` : diffBlock(suggestion);

/** For a finding's line comment. `isNative`: the forge draws a suggestion itself, with a button to commit it. */
export function suggestionInThread(finding: Finding, isNative: boolean, policy: Policy): string | undefined {
  const suggestion = suggestionOf(finding);
  if (!suggestion) return undefined;
  const native = isNative ? nativeBlock(suggestion) : undefined;
  if (native) return native;
  const how = may(policy, "apply") ? `\n\nTo commit it, reply with \`/reeve apply ${suggestion.id}\`.` : "";
  return `Suggested change to ${linesOf(suggestion)}:\n\n${shownDiff(suggestion)}${how}`;
}

/** For the review comment: not every finding has a thread, and a thread keeps only its first suggestion. */
export function suggestionsSection(findings: Finding[], policy: Policy, room: number): string {
  const suggestions = suggestionsOf(findings);
  const shown: string[] = [];
  let left = Math.min(room, MAX_SECTION) - 500;
  for (const suggestion of suggestions) {
    const text = `${placeOf(suggestion)} <sub>${suggestion.id}</sub>\n\n${shownDiff(suggestion)}`;
    if (text.length + 2 > left) continue;
    left -= text.length + 2;
    shown.push(text);
  }
  if (shown.length === 0) return "";
  const how =
    shown.length === 1
      ? "To commit it, comment `/reeve apply`."
      : "To commit them all, comment `/reeve apply`. For some of them, add their ids.";
  return [
    `<details><summary>${count(shown.length, "change")} ready to apply</summary>`,
    ...shown,
    shown.length < suggestions.length &&
      `There is no room here for ${suggestions.length - shown.length} more.`,
    may(policy, "apply") && how,
    "</details>",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** `pushed` is undefined where nothing was left to commit. */
export function applyReply(
  { applied, skipped, refusal }: Applied & { refusal: string | undefined },
  pushed: Pushed | undefined,
  facts: PullFacts,
): string {
  const what = count(applied.length, "suggestion");
  const taken = list(applied.map((suggestion) => `${placeOf(suggestion)} (\`${suggestion.id}\`)`));
  const left = skipped.length > 0 && `Skipped:\n${list(skipped.map(({ id, why }) => `\`${id}\`: ${why}.`))}`;
  let parts = [`Nothing was applied. ${refusal ?? ""}`.trim(), left];
  if (pushed?.result === "pushed")
    parts = [`Applied ${what} in ${shortCommit(pushed.commit)}:\n${taken}`, left, whatNext(facts)];
  else if (pushed)
    parts = [`Reeve did not commit ${what}. ${inlineText(pushed.why, 600)}`, pushed.patch, left];
  return parts.filter(Boolean).join("\n\n");
}

function whatNext(facts: PullFacts): string {
  const { policy } = facts.setup;
  return [
    "Pull the branch before you push to it again.",
    isAdmitted(facts, policy)
      ? "Reeve reviews the new commit next."
      : "Reeve reviews the new commit once a maintainer comments `/reeve review`.",
    policy.fix.needsApproval &&
      "Since Reeve wrote part of it, a maintainer has to approve it before it merges.",
  ]
    .filter(Boolean)
    .join(" ");
}

function list(items: string[]): string {
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  return [...items.slice(0, MAX_LISTED), ...more].map((item) => `- ${item}`).join("\n");
}
