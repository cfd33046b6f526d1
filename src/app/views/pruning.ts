import { isFilling, MOVE_THE_STATE, roomText } from "../../domain/state-ref.ts";
import { bytesText, count } from "../../text/words.ts";
import type { Pruned } from "../prune/prune.ts";

const LISTED = 10;

export function prunedText(pruned: Pruned): string[] {
  const { dryRun, pulls, issues, bytesBefore, bytesAfter, gitRef, unreadable, overtaken } = pruned;
  const ended = `ended before ${pruned.endedBefore.slice(0, 10)} (UTC)`;
  const hasAny = pulls + issues > 0;
  return [
    hasAny
      ? `${dryRun ? "Would prune" : "Pruned"} ${count(pulls, "pull request")} and ${count(issues, "issue")} that ${ended}.`
      : `Nothing to prune: no item that ${ended} has detail left.`,
    hasAny &&
      `Their records: from ${count(bytesBefore, "byte")} to ${count(bytesAfter, "byte")}, which frees ${bytesText(bytesBefore - bytesAfter)}.`,
    gitRef &&
      `The git ref, compressed: ${hasAny ? `from ${bytesText(gitRef.bytesBefore)} to ` : ""}${roomText(gitRef.bytesAfter)}.`,
    gitRef &&
      isFilling(gitRef.bytesAfter) &&
      `That leaves little room. Try a lower --older-than. ${MOVE_THE_STATE}`,
    overtaken > 0 &&
      `Left as they are, since a running Reeve wrote them meanwhile: ${count(overtaken, "record")}.`,
    unreadable.length > 0 &&
      `Left as they are, since they are damaged or a newer Reeve wrote them: ${count(unreadable.length, "record")}.`,
    ...unreadable.slice(0, LISTED).map((key) => `  ${key}`),
    unreadable.length > LISTED && "  --json lists them all.",
    dryRun && "This was a dry run: nothing has changed.",
  ].filter((line) => typeof line === "string");
}
