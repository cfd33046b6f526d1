import { type Finding, isGrave } from "../../../domain/finding.ts";
import type { Opinion } from "../../../domain/review.ts";
import type { Codebase } from "../evidence/codebase.ts";
import type { ReviewRequest } from "../request.ts";
import { moved, unanchored } from "./relocated.ts";

/** A finding from before, moved to where its code now stands, and what has become of that code. */
export type Recalled = {
  finding: Finding;
  /** `none`: it never had a quote. `left`: its file is no longer part of the change. */
  code: "present" | "gone" | "unknown" | "none" | "left";
};

export type Memory = { open: Recalled[]; dismissed: Recalled[] };

/** The ids of the patches that need not be read again. */
export function reusablePatches(request: ReviewRequest): Set<string> {
  const { earlier, isFull } = request;
  const opinion = earlier?.mayReuse && !isFull ? earlier.review.opinion : null;
  if (!earlier || !opinion || needsRereading(opinion, openFindings(request))) return new Set();
  return new Set(earlier.review.read.map(({ patch }) => patch));
}

/** Or a harmless push to another file would be all that the model saw when it lifted such an objection. */
function needsRereading({ malicious, scope }: Opinion, open: Finding[]): boolean {
  const isAboutAll = (finding: Finding) => finding.path === "" && finding.source !== "model:tests";
  return malicious || scope === "out-of-scope" || open.filter(isGrave).some(isAboutAll);
}

function openFindings({ earlier, dismissed = [] }: ReviewRequest): Finding[] {
  const ids = new Set(dismissed.map(({ id }) => id));
  return earlier?.review.opinion?.findings.filter(({ id }) => !ids.has(id)) ?? [];
}

export async function recall(request: ReviewRequest, codebase: Codebase): Promise<Memory> {
  const { earlier, dismissed = [], change } = request;
  const { read = [], unread = [], leftOut = [] } = earlier?.review ?? {};
  const wasChanged = new Set([...read, ...unread, ...leftOut].map(({ path }) => path));
  const hasLeft = (path: string) =>
    path !== "" && wasChanged.has(path) && !codebase.isChanged(path) && change.diff.truncated === undefined;

  async function recalled(finding: Finding): Promise<Recalled> {
    if (hasLeft(finding.path)) return { finding: unanchored(finding), code: "left" };
    if (finding.quote === undefined) return { finding, code: "none" };
    const code = await codebase.file(finding.path);
    const present = code && moved(finding, code);
    if (present) return { finding: present, code: "present" };
    return { finding: unanchored(finding), code: code && !code.isPartial ? "gone" : "unknown" };
  }

  const memory: Memory = { open: [], dismissed: [] };
  for (const finding of openFindings(request)) memory.open.push(await recalled(finding));
  for (const finding of dismissed) memory.dismissed.push(await recalled(finding));
  return memory;
}
