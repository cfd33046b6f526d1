import type { Change, Guidance } from "../../domain/change.ts";
import { pathsOf } from "../../domain/diff.ts";
import { isLockfile } from "../../domain/file-kinds.ts";
import type { Finding } from "../../domain/finding.ts";
import { wideMatcher } from "../../text/globs.ts";
import { cut, fenced, shownPath, tagOf, visibleCode, visibleProse } from "../../text/prompt-text.ts";
import type { Mask } from "../../text/secrets.ts";
import {
  discussionsText,
  dismissedText,
  earlierText,
  openText,
  surroundingsText,
} from "./prompt/background.ts";
import {
  ABOUT_DISCUSSIONS,
  ABOUT_DISMISSED,
  ABOUT_LOCK_FILES,
  ABOUT_OPEN_FINDINGS,
  ABOUT_PARTS,
  ABOUT_REUSE,
  MAINTAINERS_HEADING,
  NO_SCOPE_FILE,
  PATH_INSTRUCTIONS_HEADING,
  REVIEW_INSTRUCTIONS,
  SCOPE_HEADING,
} from "./prompt/instructions.ts";
import { pack } from "./reading/parts.ts";
import { isToRead, type Plan, type PlannedFile } from "./reading/plan.ts";
import type { ReviewRequest } from "./request.ts";

/** Part of a stored review's key. Raise it when the model would be shown or asked something else. */
export const PROMPT_VERSION = 4;

/** In characters. */
const LIMITS = { title: 500, description: 10_000, guidanceFile: 24_000, fileList: 12_000, reason: 200 };

export type Prompts = {
  system: string;
  hasScope: boolean;
  /** The panel reads what was said about an open finding. */
  showsDiscussion: boolean;
  /** The title, the description and the list of files. It belongs inside a fence. */
  overview: string;
  /** What every panellist is shown of one part. */
  ofPart(index: number): string;
};

/** `open` holds the findings that the earlier review left. */
export async function promptsFor(request: ReviewRequest, plan: Plan, open: Finding[]): Promise<Prompts> {
  const { change, guidance, mask } = request;
  const overview = await overviewOf(change, plan, mask);
  const background = await backgroundOf(request, plan, open);
  const forPaths = await pathInstructions(request, plan);
  const { length } = plan.parts;

  function ofPart(index: number): string {
    const part = plan.parts[index];
    const diff = `Diff:\n${part?.text || "(no file's content is shown)"}`;
    const body = paragraphs([overview, ...background.texts, diff]);
    const task = length === 1 ? "the change" : `part ${index + 1} of ${length} of the change`;
    return paragraphs([
      forPaths,
      untrusted(body),
      `The author's text has ended. Review ${task} above.`,
      length > 1 && ABOUT_PARTS,
      part?.files.some(({ path }) => isLockfile(path)) && ABOUT_LOCK_FILES,
      ...background.notes,
    ]);
  }
  return {
    ...(await systemPrompt(guidance, mask)),
    showsDiscussion: background.showsDiscussion,
    overview,
    ofPart,
  };
}

export function untrusted(body: string): string {
  return `The fence's tag is ${tagOf("untrusted", body)}.\n\n${fenced("untrusted", body)}`;
}

type Paragraph = string | false | null | undefined;

const paragraphs = (texts: Paragraph[]) => texts.filter(Boolean).join("\n\n");

/** `texts` go inside the fence, and `notes` on what to do with them after it. */
async function backgroundOf(request: ReviewRequest, { files }: Plan, open: Finding[]) {
  const { surroundings, earlier, dismissed = [], mask } = request;
  const reused = files.some(({ shown }) => shown.treatment.as === "read-before") && earlier?.review.opinion;
  const discussions = await discussionsText(open, request.discussions, mask);
  const texts: Paragraph[] = [
    surroundings && (await surroundingsText(surroundings, mask)),
    reused && earlierText(reused),
    openText(open),
    discussions,
    // A rule's finding has its path as the author wrote it.
    await mask(dismissedText(dismissed)),
  ];
  const notes: Paragraph[] = [
    reused && ABOUT_REUSE,
    open.length > 0 && ABOUT_OPEN_FINDINGS,
    discussions && ABOUT_DISCUSSIONS,
    dismissed.length > 0 && ABOUT_DISMISSED,
  ];
  return { texts, notes, showsDiscussion: discussions !== "" };
}

async function pathInstructions({ policy, mask }: ReviewRequest, { files }: Plan): Promise<Paragraph> {
  const paths = files.filter(isToRead).flatMap(({ file }) => pathsOf(file));
  const text = Object.entries(policy.review.instructions)
    .filter(([glob]) => paths.some(wideMatcher([glob])))
    .map(([glob, instruction]) => `For ${glob}: ${instruction}`)
    .join("\n\n");
  const shown = cut(await mask(text), LIMITS.guidanceFile);
  return shown && `${PATH_INSTRUCTIONS_HEADING}\n${fenced("instructions", shown)}`;
}

/** The same for every change to a repository, so that providers can cache it. */
async function systemPrompt(guidance: Guidance, mask: Mask) {
  const prose = (text: string) => visibleProse(text, mask, LIMITS.guidanceFile);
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
export async function overviewOf(change: Change, { files }: Plan, mask: Mask): Promise<string> {
  const oneLine = async (text: string) => cut(visibleCode(await visibleProse(text, mask)), LIMITS.title);
  const description = await visibleProse(change.description ?? "", mask, LIMITS.description);
  return paragraphs([
    `Title: ${await oneLine(change.title)}`,
    change.target && `Target branch: ${await oneLine(change.target)}`,
    // In a fence of its own, a description cannot pose as the list of files or as the diff.
    description && `Description:\n${fenced("description", description)}`,
    `Changed files (${files.length}${change.diff.truncated ? ", and more that are unknown" : ""}):\n${fileList(files)}`,
  ]);
}

function fileList(files: PlannedFile[]): string {
  const entries = files.map(({ shown: { label, treatment } }) =>
    treatment.as === "read"
      ? `- ${label}`
      : `- ${label}, not shown: ${cut(visibleCode(treatment.reason), LIMITS.reason)}`,
  );
  const [listed = []] = pack(entries, LIMITS.fileList, (entry) => entry);
  const rest = entries.length - listed.length;
  return listed.join("\n") + (rest > 0 ? `\n… and ${rest} more` : "");
}
