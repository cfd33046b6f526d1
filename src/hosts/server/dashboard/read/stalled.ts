import { pageOf } from "../../../../adapters/forge/address.ts";
import { type ItemKind, type ItemRef, isOnIssue } from "../../../../engine/item-kinds.ts";
import { ISSUES } from "../../../../issues/record.ts";
import { PULLS } from "../../../../pulls/record.ts";
import { Due, listPrefix, OVERDUE_AFTER, Trouble } from "../../health/records.ts";
import { allUnder, type Standing } from "./health.ts";
import type { Records } from "./records.ts";

/** `key` is that of its record, if it is a pull request or an issue. */
export type Stalled = Pick<Trouble, "kind" | "number" | "title" | "why" | "lift" | "command" | "isShared"> & {
  slug: string;
  url: string;
  key: string | undefined;
};

const RECORDS: Partial<Record<ItemKind, string>> = { pull: PULLS, issue: ISSUES };
const OVERDUE = {
  title: "",
  why: "It has changed, and Reeve's look at it is long overdue.",
  lift: "Check that every replica runs, and that `--workers` keep up.",
};

/** Read it before the items: a note is removed only once the item's record is up to date. */
export async function workInHand(records: Records, standings: Standing[], now: Date) {
  const stalled: Stalled[] = [];
  let due = 0;
  for (const { name, slug, scope, state } of standings) {
    if (!name) continue;
    const queued = await allUnder(records, listPrefix("due", name), Due);
    const troubles = await allUnder(records, listPrefix("troubles", name), Trouble);
    const idOf = ({ kind, number }: ItemRef) => `${kind} ${number}`;
    const known = new Set(troubles.map(idOf));
    // In any other state, a banner says why nothing is looked at.
    const late = queued.filter(
      (one) => state === "read" && !known.has(idOf(one)) && now.getTime() - one.since > OVERDUE_AFTER,
    );
    due += queued.length - late.length;
    const hasAny = troubles.length + late.length > 0;
    const pullSign = hasAny
      ? (await records.repositories()).find((one) => one.scope === scope)?.pullSign
      : undefined;
    for (const one of [...troubles, ...late.map((item) => ({ ...item, ...OVERDUE }))]) {
      const { kind, number } = one;
      const page = pageOf(
        isOnIssue(kind) ? "issue" : "pull",
        kind === "train" ? undefined : number,
        pullSign,
      );
      const url = `${name.site}/${slug}/${page}`;
      stalled.push({ ...one, slug, url, key: RECORDS[kind] && `${scope}/${RECORDS[kind]}/${number}` });
    }
  }
  return { stalled, due };
}
