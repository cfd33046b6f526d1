import { type Finding, isGrave } from "../../../domain/finding.ts";
import type { ModelReview, Opinion } from "../../../domain/review.ts";
import type { Codebase } from "../evidence/codebase.ts";
import type { Plan } from "../reading/plan.ts";
import type { ReviewRequest } from "../request.ts";
import { elsewhere, isRenameOf, isRestored, moved, unanchored } from "./relocated.ts";

/** A finding from before, moved to where its code now stands, and what has become of that code. */
export type Recalled = {
  finding: Finding;
  /** `none`: it never had a quote. `left`: its file is no longer part of the change. Removed code is `gone` once it is back. */
  code: "present" | "gone" | "unknown" | "none" | "left";
  /** Its file has a new name, and no other change. */
  isOnlyRenamed?: boolean;
};

export type Memory = { open: Recalled[]; dismissed: Recalled[] };

/** The ids of the patches that need not be read again. A file with an open objection is always read again. */
export function reusablePatches(request: ReviewRequest): Set<string> {
  const { earlier, isFull } = request;
  const opinion = earlier?.mayReuse && !isFull ? earlier.review.opinion : null;
  if (!earlier || !opinion) return new Set();
  const grave = openFindings(request).filter(isGrave);
  if (objectsToAll(opinion, grave, pathsIn(earlier.review))) return new Set();
  const contested = new Set(grave.map(({ path }) => path));
  return new Set(earlier.review.read.filter(({ path }) => !contested.has(path)).map(({ patch }) => patch));
}

/**
 * Whether an objection is to the change as a whole. One outside the changed files may be caused by any of
 * them.
 */
function objectsToAll({ malicious, scope }: Opinion, grave: Finding[], changed: Set<string>): boolean {
  const isAboutAll = ({ path, source }: Finding) =>
    path === "" ? source !== "model:tests" : !changed.has(path);
  return malicious || scope === "out-of-scope" || grave.some(isAboutAll);
}

function pathsIn(review: ModelReview | undefined): Set<string> {
  const { read = [], unread = [], leftOut = [] } = review ?? {};
  return new Set([...read, ...unread, ...leftOut].map(({ path }) => path));
}

/** The paths whose patch is just as the earlier review read it. */
export function untouchedPaths({ files }: Plan, { earlier }: ReviewRequest): Set<string> {
  const patches = new Set(earlier?.review.read.map(({ patch }) => patch));
  return new Set(files.filter(({ patch }) => patches.has(patch)).map(({ shown }) => shown.path));
}

function openFindings({ earlier, dismissed = [] }: ReviewRequest): Finding[] {
  const ids = new Set(dismissed.map(({ id }) => id));
  return earlier?.review.opinion?.findings.filter(({ id }) => !ids.has(id)) ?? [];
}

export async function recall(request: ReviewRequest, plan: Plan, codebase: Codebase): Promise<Memory> {
  const { earlier, dismissed = [], change } = request;
  const wasChanged = pathsIn(earlier?.review);
  const untouched = untouchedPaths(plan, request);
  const touched = plan.files.filter(({ shown }) => !untouched.has(shown.path));
  const hasLeft = (path: string) =>
    path !== "" && wasChanged.has(path) && !codebase.isChanged(path) && change.diff.truncated === undefined;

  async function inPlace(finding: Finding): Promise<Recalled> {
    if (hasLeft(finding.path)) return { finding: unanchored(finding), code: "left" };
    if (finding.quote === undefined) return { finding, code: "none" };
    const code = await codebase.file(finding.path);
    const present = code && moved(finding, code);
    if (present) return { finding: present, code: "present" };
    const isGone = code && (finding.removed ? isRestored(finding, code) : !code.isPartial);
    return { finding: unanchored(finding), code: isGone ? "gone" : "unknown" };
  }

  /** An objection follows its code to any file that the push touched. */
  async function followed(finding: Finding): Promise<Recalled> {
    const here = await inPlace(finding);
    if (here.code === "present" || here.code === "none") return here;
    const successor = finding.quote === undefined && renamedOnly(finding.path);
    if (successor) return { ...found({ ...finding, path: successor.shown.path }), isOnlyRenamed: true };
    const [there] = await elsewhere(finding, touched, codebase);
    return there ? found(there) : here;
  }

  function renamedOnly(path: string) {
    const read = earlier?.review.read.find((entry) => entry.path === path);
    return read && touched.find(({ file }) => isRenameOf(read, file));
  }

  /** A dismissal follows only a rename: its file is no more, and just one other has its code. */
  async function renamed(finding: Finding): Promise<Recalled> {
    const here = await inPlace(finding);
    if (finding.quote === undefined || (await codebase.file(finding.path))) return here;
    const [there, another] = await elsewhere(finding, plan.files, codebase);
    return there && !another ? found(there) : here;
  }

  const memory: Memory = { open: [], dismissed: [] };
  for (const finding of openFindings(request)) memory.open.push(await followed(finding));
  for (const finding of dismissed) memory.dismissed.push(await renamed(finding));
  return memory;
}

const found = (finding: Finding): Recalled => ({
  finding,
  code: finding.quote === undefined ? "none" : "present",
});
