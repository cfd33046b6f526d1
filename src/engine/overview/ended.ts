import { UsageError } from "../../domain/errors.ts";
import type { Issue } from "../../domain/issue.ts";
import { issueRecord } from "../../issues/record.ts";
import { pullRecord } from "../../pulls/record.ts";
import type { Wiring } from "../repo-context.ts";
import { repositoryRecord } from "../repository-record.ts";

const CLOSED = { state: "closed", hold: null, need: null } as const;

/** A deleted pull request gets no last visit. */
export async function noteDeletedPull(wiring: Wiring, number: number): Promise<void> {
  const ended = { ...CLOSED, reason: "It is gone from the forge.", gate: null, readiness: null };
  await pullRecord(wiring, number).amend((record) =>
    record.overview ? { ...record, overview: { ...record.overview, ...ended } } : record,
  );
}

/** Most closed issues get no last visit, which would cost a request. The listings say enough. */
export async function noteEndedIssues(wiring: Wiring, open: Issue[], recentlyClosed: Issue[]): Promise<void> {
  const document = repositoryRecord(wiring);
  const numbers = new Set(open.map(({ number }) => number));
  const { issues = [] } = (await document.load()).value;
  for (const number of new Set([...issues, ...recentlyClosed.map((issue) => issue.number)])) {
    if (!numbers.has(number)) await noteEndedIssue(wiring, number);
  }
  await document.amend((record) => ({ ...record, issues: [...numbers].sort((one, other) => one - other) }));
}

async function noteEndedIssue(wiring: Wiring, number: number): Promise<void> {
  const ended = { ...CLOSED, turn: "nobody", reason: "The issue is closed." } as const;
  try {
    await issueRecord(wiring, number).amend((record) =>
      record.overview?.state === "open" ? { ...record, overview: { ...record.overview, ...ended } } : record,
    );
  } catch (error) {
    // One damaged record must not keep the other issues from their turn.
    if (!(error instanceof UsageError)) throw error;
  }
}
