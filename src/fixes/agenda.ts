import { z } from "zod";
import type { Issue } from "../domain/issue.ts";
import { SECOND } from "../engine/backoff.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { digest } from "../text/digest.ts";

const MAX_SIGHTINGS = 20;

/** An issue as Reeve saw it while it may have held an order. `text` is a digest of its title and body. */
const Sighting = z.object({ updatedAt: z.string(), comments: z.number(), text: z.string() });
export type Sighting = z.infer<typeof Sighting>;

export const Agenda = z.object({
  format: z.literal(1),
  /** By the issue's number, oldest first. */
  issues: z.record(z.string().regex(/^\d+$/), z.array(Sighting)),
});
export type Agenda = z.infer<typeof Agenda>;

const documentOf = ({ store, forge }: Wiring) =>
  new Document<Agenda>(store, keyOf(forge, "fix-agenda"), {
    schema: Agenda,
    empty: { format: 1, issues: {} },
  });

const textOf = ({ title, body }: Issue) => digest([title, body]).slice(0, 32);

/** The issues on which a fix may be owed, so that a poll asks the forge about no others. */
export async function agendaOf(wiring: Wiring): Promise<Map<number, Sighting[]>> {
  const { issues } = (await documentOf(wiring).load()).value;
  return new Map(Object.entries(issues).map(([issue, sightings]) => [Number(issue), sightings]));
}

export async function putOnAgenda(wiring: Wiring, issue: Issue): Promise<void> {
  const sighting = { updatedAt: issue.updatedAt, comments: issue.commentCount, text: textOf(issue) };
  await documentOf(wiring).amend((agenda) => {
    const known = agenda.issues[issue.number] ?? [];
    const sightings = digest(known.at(-1) ?? null) === digest(sighting) ? known : [...known, sighting];
    return { ...agenda, issues: { ...agenda.issues, [issue.number]: sightings.slice(-MAX_SIGHTINGS) } };
  });
}

/** It stays if it has been seen anew meanwhile. */
export async function takeOffAgenda(wiring: Wiring, issue: number, sightings: Sighting[]): Promise<void> {
  await documentOf(wiring).amend((agenda) => {
    const { [issue]: present = [], ...others } = agenda.issues;
    return digest(present) === digest(sightings) ? { ...agenda, issues: others } : agenda;
  });
}

/**
 * For a forge that keeps no log of edits: whether the issue read as it does now when the order was the last thing
 * to have happened to it. The forge may date the order and the issue's update a second apart.
 */
export function wasSeenAsItIs(issue: Issue, orderedAt: string, sightings: Sighting[]): boolean {
  const atOrder = [...sightings, { updatedAt: issue.updatedAt, text: textOf(issue) }].filter(
    ({ updatedAt }) => Math.abs(Date.parse(updatedAt) - Date.parse(orderedAt)) <= SECOND,
  );
  return atOrder.length > 0 && atOrder.every(({ text }) => text === textOf(issue));
}
