import type { Category, Change, Guidance } from "../../domain/change.ts";
import { cut, fenced, shownPath, tagOf, visibleCode, visibleProse } from "../../text/prompt-text.ts";
import type { Mask } from "../../text/secrets.ts";
import { MAINTAINERS_HEADING, NO_SCOPE_FILE, REVIEW_INSTRUCTIONS, SCOPE_HEADING } from "./instructions.ts";
import { pack } from "./parts.ts";
import type { ShownFile } from "./shown-file.ts";

/** Part of a stored review's key. Raise it when the model would be shown or asked something else. */
export const PROMPT_VERSION = 1;

/** In characters. */
const LIMITS = { title: 500, description: 10_000, guidanceFile: 24_000, fileList: 12_000, reason: 200 };

/** The same for every change to a repository, so that providers can cache it. */
export async function systemPrompt(guidance: Guidance, mask: Mask) {
  const prose = async (text: string) => cut(await visibleProse(text, mask), LIMITS.guidanceFile);
  const scope = await prose(guidance.scope ?? "");
  const sections = [
    REVIEW_INSTRUCTIONS,
    scope ? `${SCOPE_HEADING}\n\n${fenced("scope", scope)}` : NO_SCOPE_FILE,
  ];
  if (guidance.instructions.length > 0) sections.push(MAINTAINERS_HEADING);
  for (const { path, text } of guidance.instructions) {
    sections.push(`From ${shownPath(await mask(path))}:\n${fenced("instructions", await prose(text))}`);
  }
  return { system: sections.join("\n\n"), hasScope: scope !== "" };
}

/** What every part is told of the whole change. All of it is the author's text. */
export async function overviewOf(change: Change, files: ShownFile[], mask: Mask): Promise<string> {
  const oneLine = async (text: string) => cut(visibleCode(await visibleProse(text, mask)), LIMITS.title);
  const description = cut(await visibleProse(change.description ?? "", mask), LIMITS.description);
  return [
    `Title: ${await oneLine(change.title)}`,
    change.target && `Target branch: ${await oneLine(change.target)}`,
    // In a fence of its own, a description cannot pose as the list of files or as the diff.
    description && `Description:\n${fenced("description", description)}`,
    `Changed files (${files.length}${change.diff.truncated ? ", and more that are unknown" : ""}):\n${fileList(files)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function fileList(files: ShownFile[]): string {
  const entries = files.map(({ label, treatment }) =>
    treatment.as === "read"
      ? `- ${label}`
      : `- ${label}, not shown: ${cut(visibleCode(treatment.reason), LIMITS.reason)}`,
  );
  const [listed = []] = pack(entries, LIMITS.fileList, (entry) => entry);
  const rest = entries.length - listed.length;
  return listed.join("\n") + (rest > 0 ? `\n… and ${rest} more` : "");
}

type PartPrompt = { category: Category; overview: string; diff: string; number: number; count: number };

export function partPrompt({ category, overview, diff, number, count }: PartPrompt): string {
  const body = `${overview}\n\nDiff:\n${diff || "(no file's content is shown)"}`;
  const task = count === 1 ? "the change" : `part ${number} of ${count} of the change`;
  return [
    `Category, as guessed from the title and paths: ${category}. The fence's tag is ${tagOf("untrusted", body)}.`,
    fenced("untrusted", body),
    `The author's text has ended. Review ${task} above.`,
  ].join("\n\n");
}
