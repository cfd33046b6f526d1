import type { Change } from "../../../domain/change.ts";
import { refuserFor, UsageError } from "../../../domain/errors.ts";
import { decodeText, refuseZeroBytes } from "../../../text/decode.ts";
import { linesOf } from "./lines.ts";
import { readMails } from "./mail.ts";
import { describeSeries } from "./messages.ts";
import { parseDiff } from "./parse.ts";
import { DiffTooLarge, refuseManyLines } from "./too-large.ts";

export const MAX_DIFF_BYTES = 64 * 1024 * 1024;

const PATCH_TAG = /^\[[^\]]{0,80}\b(?:PATCH|RFC)[^\]]{0,80}\]\s*/i;
const UNFILLED_COVER_LETTER = "*** SUBJECT HERE ***";

/** The change in a saved diff, or in mail from `git format-patch`. */
export function changeFromPatch(bytes: Uint8Array, place: string): Change {
  if (bytes.length > MAX_DIFF_BYTES) throw diffTooLarge(place);
  const text = decodeText(bytes);
  refuseZeroBytes(text, refuserFor(place, ""));
  const mails = readMails(linesOf(text, place));
  if (mails.some(({ transferEncoding }) => ["base64", "quoted-printable"].includes(transferEncoding))) {
    throw new UsageError({
      place,
      problem: "the body of this mail is encoded for transfer",
      cure: "Apply it to a branch with `git am`, and review the branch.",
    });
  }
  const messages = mails
    .map(({ subject, body }) => ({ subject: subject.replace(PATCH_TAG, ""), body }))
    .filter(({ subject }) => subject !== UNFILLED_COVER_LETTER);
  const nothing = async () => undefined;
  const diff = parseDiff(text, place);
  return { ...describeSeries(messages), target: undefined, diff, readBefore: nothing, readAfter: nothing };
}

export function diffTooLarge(place: string): UsageError {
  return new DiffTooLarge(place, `is larger than ${MAX_DIFF_BYTES / 1024 / 1024} MiB`);
}

/** Counts a forge's patches as they come, so that a diff too large to hold stops the paging. */
export function withinDiffLimits(place: string): (patch: string) => void {
  let [bytes, lines] = [0, 0];
  return (patch) => {
    bytes += Buffer.byteLength(patch);
    if (bytes > MAX_DIFF_BYTES) throw diffTooLarge(place);
    for (let end = patch.indexOf("\n"); end >= 0; end = patch.indexOf("\n", end + 1)) lines++;
    refuseManyLines(lines, place);
  };
}
