import { type Finding, worstFirst } from "../../../domain/finding.ts";
import { placeText } from "../../../domain/place.ts";
import type { Opinion } from "../../../domain/review.ts";
import { cut, fenced, shownPath, visibleCode, visibleProse } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import { type Discussions, remarksText } from "../../discussion.ts";
import type { Surroundings } from "../request.ts";

const MOST = { issues: 3, checks: 5, open: 100, dismissed: 30, discussed: 10 };
/** In characters. */
const LIMITS = { name: 200, issue: 3_000, check: 1_000, message: 600, quote: 300, discussion: 3_000 };

/** Each text has a fence of its own, so that it cannot pose as another section. */
export async function surroundingsText({ issues, failingChecks }: Surroundings, mask: Mask) {
  const section = async (heading: string, name: string, text: string, limit: number) => {
    const title = cut(visibleCode(await visibleProse(name, mask)), LIMITS.name);
    return `${heading}: ${title}\n${fenced("text", await visibleProse(text, mask, limit))}`;
  };
  const sections = await Promise.all([
    ...issues
      .slice(0, MOST.issues)
      .map(({ number, title, body }) => section(`Linked issue ${number}`, title, body, LIMITS.issue)),
    ...failingChecks
      .slice(0, MOST.checks)
      .map(({ name, summary }) => section("Failing check", name, summary, LIMITS.check)),
  ]);
  return sections.join("\n\n");
}

export function earlierText({ summary, scope, tests }: Opinion): string {
  return `The earlier review of the whole change (scope: ${scope}; tests: ${tests}): ${visibleCode(summary)}`;
}

export const openText = (findings: Finding[]) => listed("Open finding", findings, MOST.open);

export async function discussionsText(open: Finding[], discussions: Discussions | undefined, mask: Mask) {
  const discussed = open.filter(({ id }) => discussions?.has(id)).sort(worstFirst);
  const texts = discussed
    .slice(0, MOST.discussed)
    .map(({ id }) =>
      remarksText(`Comment on finding ${id}`, discussions?.get(id) ?? [], LIMITS.discussion, mask),
    );
  return (await Promise.all(texts)).join("\n");
}

export const dismissedText = (findings: Finding[]) => listed("Dismissed finding", findings, MOST.dismissed);

function listed(label: string, findings: Finding[], most: number): string {
  return findings
    .toSorted(worstFirst)
    .slice(0, most)
    .map((finding) => findingText(label, { ...finding, message: cut(finding.message, LIMITS.message) }))
    .join("\n");
}

/** Nothing in the finding can start a line, and so pass for another. */
export function findingText(label: string, finding: Finding) {
  const { id, path, severity, source, message, quote } = finding;
  const place = path ? placeText(finding, shownPath) : "the whole change";
  const code = quote?.split("\n").map(visibleCode).join("\n  > ");
  const head = `${label} ${id} (${severity}, ${source.replace(/^model:/, "")}) at ${place}`;
  return `${head}: ${visibleCode(message)}${code ? `\n  > ${cut(code, LIMITS.quote)}` : ""}`;
}
