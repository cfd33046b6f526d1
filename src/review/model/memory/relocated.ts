import type { Change } from "../../../domain/change.ts";
import type { FileChange } from "../../../domain/diff.ts";
import type { Finding } from "../../../domain/finding.ts";
import type { ModelReview } from "../../../domain/review.ts";
import { visibleCode } from "../../../text/prompt-text.ts";
import { type FileCode, fileCode } from "../evidence/file-code.ts";
import { best, distance, locate, MAX_QUOTE, placesOf, textAt } from "../evidence/locate.ts";
import { fieldsAt, isReplaceable } from "../evidence/placing.ts";
import { idAt } from "./identity.ts";

/** The review with its findings where their code stands in a rebased diff. No model is asked. */
export function relocated(review: ModelReview, { diff }: Pick<Change, "diff">): ModelReview {
  if (!review.opinion) return review;
  const files = new Map(diff.files.map((file) => [file.path, file]));
  const findings = review.opinion.findings.map((finding) => {
    const file = files.get(finding.path);
    if (!file) return unanchored(finding);
    const code = unmaskedCode(file);
    return moved(finding, code) ?? movedAroundMasks(finding, code);
  });
  return { ...review, opinion: { ...review.opinion, findings } };
}

/** The finding at the place where its quoted lines now stand. Undefined if they do not. */
export function moved(finding: Finding, code: FileCode): Finding | undefined {
  const { quote = "", line, id, suggestion } = finding;
  // The cut can fall one short, to keep a character whole.
  const isCut = quote.length >= MAX_QUOTE - 1;
  const places = [...placesOf(code, quote)].filter(({ isWhole }) => isWhole || isCut);
  const place = best(places, (found) => [Number(idAt(finding, found) !== id), distance(found, line)]);
  if (!place) return undefined;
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
  const place = rest.length > 0 ? locate(code, start, finding.line) : undefined;
  return { ...unanchored(finding), line: place?.first.number ?? finding.line };
}
