import { type Finding, gravestFirst, isGrave } from "../../../domain/finding.ts";
import { aboutAll, isSameKind } from "./identity.ts";
import type { Recalled } from "./recall.ts";
import type { Report } from "./recognise.ts";

/** What this review knows, for deciding whether an open finding is fixed. */
type Grounds = {
  codeChanged: boolean;
  /** The change's `codeId`. */
  code: string;
  /** The ids that some panellist calls fixed. */
  saidFixed: ReadonlySet<string>;
  /** Findings whose quotes were not found. */
  misquoted: Finding[];
  /** The paths that the whole panel has read just now. */
  readNow: ReadonlySet<string>;
  /** Every path of the change. */
  changed: ReadonlySet<string>;
  /** The paths whose patch is as it was at the earlier review. */
  untouched: ReadonlySet<string>;
  /** Every panellist answered, and no file is unread. */
  isComplete: boolean;
  /** The ids of the findings that a second reader did not find mended. */
  unconfirmed: ReadonlySet<string> | undefined;
};

/** What becomes of each open finding. `reports` holds what this review has to say, and `lifted` the objections that go on its word. */
export function carried(open: Recalled[], reports: Report[], grounds: Grounds) {
  const stillOpen: Finding[] = [];
  const fixed: Finding[] = [];
  const lifted: Finding[] = [];
  for (const earlier of open) {
    const again = reports.find(({ repeats }) => repeats === earlier.finding)?.finding;
    const isSoftened = !again || gravestFirst(again, earlier.finding) > 0;
    if (isGrave(earlier.finding) && earlier.code !== "left" && isSoftened && isFixed(earlier, grounds))
      lifted.push(earlier.finding);
    if (again) stillOpen.push(replaces(again, earlier, grounds) ? again : kept(earlier, grounds));
    else if (isFixed(earlier, grounds)) fixed.push(earlier.finding);
    else stillOpen.push(kept(earlier, grounds));
  }
  return { stillOpen, fixed, lifted };
}

function isFixed({ finding, code, isOnlyRenamed }: Recalled, grounds: Grounds): boolean {
  const { codeChanged, saidFixed, misquoted, readNow, changed, untouched, isComplete } = grounds;
  const { id, path, needsPerson } = finding;
  if (!codeChanged || grounds.unconfirmed?.has(id)) return false;
  if (code === "left") return true;
  if (!isComplete && !readNow.has(path)) return false;
  const isAsItWas = code === "present" || code === "unknown" || isOnlyRenamed || untouched.has(path);
  if (needsPerson && isAsItWas) return false;
  // The model's word counts only for what it was shown: the file, or else the change as a whole.
  if (saidFixed.has(id) && (readNow.has(path) || !changed.has(path))) return true;
  // A misquote may be this very finding, reported again.
  if (isAsItWas || misquoted.some((other) => isSameKind(other, finding))) return false;
  // That the model did not report it again means nothing, unless it was shown the file.
  return code === "gone" || path === "" || readNow.has(path);
}

/** A milder report of the same finding would lift an objection, so it counts only if the finding is fixed. */
function replaces(again: Finding, earlier: Recalled, grounds: Grounds): boolean {
  const order = gravestFirst(again, earlier.finding);
  if (order !== 0) return order < 0 || isFixed(earlier, grounds);
  // With no quote to go by, the two may be different objections.
  return earlier.code !== "none" || isFixed(earlier, grounds);
}

function kept({ finding, code }: Recalled, grounds: Grounds): Finding {
  return code === "none" && grounds.codeChanged ? aboutAll(finding, grounds.code) : finding;
}
