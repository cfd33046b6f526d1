import type { Change } from "../../../domain/change.ts";
import type { FileChange } from "../../../domain/diff.ts";
import { withEnclosingContext } from "../../context/enclosing.ts";
import { filePatchId } from "../../patch-id.ts";
import { withUtf16Text } from "../../utf16-text.ts";
import type { ReviewRequest } from "../request.ts";
import { summarisedLock } from "./lock-files/summary.ts";
import { type Part, splitIntoParts } from "./parts.ts";
import { select, type Treatment } from "./selection.ts";
import { type ShownFile, showFile } from "./shown-file.ts";

export type PlannedFile = {
  /** As the forge has it. Line comments can go only on these hunks. */
  original: FileChange;
  /** As the model reads it: with its lines even if it is in UTF-16, and in summary if it is a lock file. */
  file: FileChange;
  patch: string;
  shown: ShownFile;
};

/** Every changed file, and the parts that hold those to be read now. There may be more parts than are allowed. */
export type Plan = { files: PlannedFile[]; parts: Part[] };

const READ_BEFORE: Treatment = { as: "read-before", reason: "unchanged since the earlier review" };

export const isToRead = ({ shown }: PlannedFile) => shown.treatment.as === "read";

/** `known` holds the ids of the patches that need not be read again. */
export async function planReading(request: ReviewRequest, known: ReadonlySet<string>): Promise<Plan> {
  const { policy, mask } = request;
  const change = await withUtf16Text(request.change);

  const files: PlannedFile[] = [];
  for (const [index, { file: selected, treatment: due }] of (await select(change, policy.review)).entries()) {
    const patch = filePatchId(selected);
    const file = due.as === "read" ? await summarisedLock(selected, change.readAfter) : selected;
    const shown = await showFile(file, due.as === "read" && known.has(patch) ? READ_BEFORE : due, mask);
    files.push({ original: request.change.diff.files[index] ?? file, file, patch, shown });
  }
  return { files, parts: await partsOf(files.filter(isToRead), change, request) };
}

/** Context is given up where it would leave changed lines unread. */
async function partsOf(files: PlannedFile[], change: Change, { policy, mask }: ReviewRequest) {
  const { partSize, maxParts } = policy.review;
  const plain = splitIntoParts(
    files.map(({ shown }) => shown),
    partSize,
  );
  if (plain.length > maxParts) return plain;

  const { diff } = await withEnclosingContext({ ...change, diff: { files: files.map(({ file }) => file) } });
  const widened: ShownFile[] = [];
  for (const [index, file] of diff.files.entries()) {
    const planned = files[index];
    widened.push(file === planned?.file ? planned.shown : await showFile(file, { as: "read" }, mask));
  }
  const wide = splitIntoParts(widened, partSize);
  return wide.length > maxParts ? plain : wide;
}
