import type { MineReport } from "../../../app/eval/mine.ts";
import type { Wanted } from "../../../review/eval/mine/mine.ts";
import { count } from "../../../text/words.ts";

export function minedText(report: MineReport, wanted: Wanted): string[] {
  const { file, commits, blamed, faulty, placed, doubtful, clean, leftOut, shallow } = report;
  const reasons: [number, string][] = [
    [leftOut.tooLarge, `over ${count(wanted.maxLines, "line")} (--max-lines)`],
    [leftOut.noProgram, "only in docs, tests, CI or dependencies"],
    [leftOut.notBorneOut, "not borne out by what the fix changed"],
    [leftOut.unreadable, "whose parent or files this clone lacks"],
  ];
  const dropped = reasons.filter(([amount]) => amount > 0);
  const unseen = dropped.reduce((rest, [amount]) => rest - amount, blamed - faulty);
  const cases = `${count(faulty, "faulty change")} (${placed} with a place, ${doubtful} marked as doubtful) and ${count(clean, "clean change")}`;
  return [
    file === null ? "Found no case, and wrote no file." : `Wrote ${cases} to ${file}.`,
    `Of ${count(commits, "commit")}, a later fix or revert blames ${blamed.toLocaleString("en")}.`,
    dropped.length > 0 && `Left out: ${dropped.map((reason) => reason.join(" ")).join("; ")}.`,
    unseen > 0 && `Raise --bugs to look at the other ${unseen.toLocaleString("en")}.`,
    blamed === 0 && 'A fix must name its culprit, as in "Fixes: COMMIT" or "regression from #123".',
    clean < wanted.clean &&
      `A clean change must have stood for ${count(wanted.cleanDays, "day")} (--clean-days).`,
    shallow && "This clone is shallow. Run `git fetch --unshallow` to mine all of its history.",
    !shallow &&
      leftOut.unreadable > 1 &&
      "If this clone was made with --filter, mine a full one: nothing is fetched.",
    file !== null && `Read the labels, then see what a run would cost: reeve eval ${file} --estimate`,
  ].filter((line) => line !== false);
}
