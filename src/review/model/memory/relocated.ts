import type { Change } from "../../../domain/change.ts";
import { addedLines, type FileChange, newLineOf, pathsOf } from "../../../domain/diff.ts";
import type { Finding } from "../../../domain/finding.ts";
import type { ModelReview } from "../../../domain/review.ts";
import { visibleCode } from "../../../text/prompt-text.ts";
import { filePatchId } from "../../patch-id.ts";
import type { Codebase } from "../evidence/codebase.ts";
import { type FileCode, fileCode, squashed } from "../evidence/file-code.ts";
import {
  best,
  distance,
  linesAt,
  MAX_QUOTE,
  onOneSide,
  type Place,
  placesOf,
  textAt,
} from "../evidence/locate.ts";
import { fieldsAt, isReplaceable } from "../evidence/placing.ts";
import type { PlannedFile } from "../reading/plan.ts";
import { idAt } from "./identity.ts";

/** The review with its findings where their code stands in a rebased diff. No model is asked. */
export function relocated(review: ModelReview, { diff }: Pick<Change, "diff">): ModelReview {
  if (!review.opinion) return review;
  const files = new Map(diff.files.map((file) => [file.path, file]));
  const findings = review.opinion.findings.map((finding) => {
    const file = files.get(finding.path);
    if (!file) return unanchored(finding);
    const code = { ...unmaskedCode(file), oldPath: finding.removed?.path };
    return movedAmong(placesFor(finding, code), finding, code) ?? movedAroundMasks(finding, code);
  });
  return { ...review, opinion: { ...review.opinion, findings } };
}

/** The finding at the place where its quoted lines now stand, on its side of the diff. Undefined if they do not. */
export function moved(finding: Finding, code: FileCode): Finding | undefined {
  const { removed } = finding;
  const places = placesFor(finding, code);
  if (!removed) return movedAmong(places, finding, code);
  // Only a rebase renumbers the old file, so its numbers tell like lines apart when a push restores or removes one.
  const unmoved = places.filter(({ first }) => first.isRemoved && first.shownNumber === removed.line);
  if (unmoved.length > 0) return movedAmong(unmoved, finding, code);
  const backAt = code.original && newLineOf(code.original, removed.line);
  const isBack = places.some((place) => isAllKept(place) && place.first.number === backAt);
  return isBack ? undefined : movedAmong(places, finding, code);
}

/** Whether the new file has the removed code that the finding is about. */
export const isRestored = (finding: Finding, code: FileCode) => placesFor(finding, code).some(isAllKept);

const isAllKept = (place: Place) => !linesAt(place).some(({ isRemoved }) => isRemoved);

function placesFor({ quote = "" }: Finding, code: FileCode): Place[] {
  // The cut can fall one short, to keep a character whole.
  const isCut = quote.length >= MAX_QUOTE - 1;
  return [...placesOf(code, quote)].filter(({ isWhole }) => isWhole || isCut);
}

function movedAmong(places: Place[], finding: Finding, code: FileCode): Finding | undefined {
  const { quote = "", line, removed, anchor, id, suggestion } = finding;
  const isOnItsSide = (found: Place) =>
    onOneSide(found).first.isRemoved === (removed !== undefined) ||
    // One that was stored by 0.1.0 does not say that its code is removed, but its id does.
    (!removed && !anchor && idAt(finding, found) === id);
  const nearest = best(places.filter(isOnItsSide), (found) => [
    Number(idAt(finding, found) !== id),
    distance(found, removed?.line ?? line),
  ]);
  if (!nearest) return undefined;
  const place = onOneSide(nearest);
  const stillFits = suggestion !== undefined && textAt(place) === quote && isReplaceable(code, place);
  return { ...unanchored(finding), ...fieldsAt(code, place), quote, ...(stillFits && { suggestion }) };
}

export function unanchored({ anchor: _anchor, suggestion: _suggestion, ...finding }: Finding): Finding {
  return finding;
}

/** Only line numbers are taken from it, so no secret in it can reach a finding. */
function unmaskedCode(original: FileChange): FileCode {
  const hunks = original.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line) => ({ ...line, text: visibleCode(line.text) })),
  }));
  return fileCode({ path: original.path, original, hunks });
}

/** A quote with a mask in it is found by what comes before the mask. */
function movedAroundMasks(finding: Finding, code: FileCode): Finding {
  const [start = "", ...rest] = finding.quote?.split("[masked]") ?? [];
  const { removed } = finding;
  const places = rest.length > 0 ? [...placesOf(code, start)] : [];
  const place = best(
    places.filter(({ first }) => first.isRemoved === (removed !== undefined)),
    (found) => [distance(found, removed?.line ?? finding.line)],
  );
  if (!place) return unanchored(finding);
  const { number, shownNumber } = place.first;
  const range = removed && {
    ...removed,
    line: shownNumber,
    endLine: shownNumber + removed.endLine - removed.line,
  };
  return { ...unanchored(finding), line: number, ...(range && { removed: range }) };
}

/** The finding in each other file that its code may have gone to. A file renamed from its own comes alone. */
export async function elsewhere(
  finding: Finding,
  files: PlannedFile[],
  codebase: Codebase,
): Promise<Finding[]> {
  const { path, quote, removed } = finding;
  const heir = files.find(({ file }) =>
    removed
      ? pathsOf(file).at(-1) === (removed.path ?? path)
      : file.status === "renamed" && file.oldPath === path,
  );
  if (quote === undefined) return heir ? [{ ...finding, path: heir.shown.path }] : [];

  const movedTo = async ({ shown }: PlannedFile) => {
    const code = await codebase.file(shown.path);
    return code && moved(finding, code);
  };
  const inherited = heir && (await movedTo(heir));
  if (inherited) return [inherited];
  // Removed code belongs to its old file, whatever another one adds or removes.
  if (removed) return [];

  const found: Finding[] = [];
  for (const planned of files.filter(({ shown, file }) => shown.path !== path && mayAdd(file, quote))) {
    const there = await movedTo(planned);
    if (there) found.push(there);
  }
  return found;
}

/** From the diff alone, so that not every file has to be fetched. */
function mayAdd(file: FileChange, quote: string): boolean {
  const added = squashed(
    addedLines(file)
      .map(({ text }) => visibleCode(text))
      .join(""),
  );
  return added !== "" && quote.split("[masked]").every((piece) => added.includes(squashed(piece)));
}

/** Whether a file holds the very change that was read under another path. A diff shows no rename of an added file. */
export function isRenameOf(read: { path: string; patch: string }, file: FileChange): boolean {
  const { oldPath, ...unmoved } = file;
  const { path, patch } = read;
  const before: FileChange[] = [{ ...file, path }];
  if (oldPath === path) before.push({ ...unmoved, path, status: "modified" });
  if (file.status === "modified") before.push({ ...file, path, oldPath: file.path, status: "renamed" });
  return before.some((version) => filePatchId(version) === patch);
}
