import { z } from "zod";
import { Document, keyOf } from "../documents.ts";
import type { Wiring } from "../steward.ts";

const Agenda = z.object({
  format: z.literal(1),
  /** By the issue's number. A stamp changes whenever there may be a new order. */
  stamps: z.record(z.string().regex(/^\d+$/), z.string()),
});
type Agenda = z.infer<typeof Agenda>;

const documentOf = ({ store, forge }: Wiring) =>
  new Document<Agenda>(store, keyOf(forge, "fix-agenda"), {
    schema: Agenda,
    empty: { format: 1, stamps: {} },
  });

/** The issues on which a fix may be owed, so that a poll asks the forge about no others. */
export async function agendaOf(wiring: Wiring): Promise<Map<number, string>> {
  const { stamps } = (await documentOf(wiring).load()).value;
  return new Map(Object.entries(stamps).map(([issue, stamp]) => [Number(issue), stamp]));
}

export async function putOnAgenda(wiring: Wiring, issue: number, stamp: string): Promise<void> {
  await documentOf(wiring).amend((agenda) => ({ ...agenda, stamps: { ...agenda.stamps, [issue]: stamp } }));
}

/** It stays if it has been stamped anew meanwhile. */
export async function takeOffAgenda(wiring: Wiring, issue: number, stamp: string): Promise<void> {
  await documentOf(wiring).amend((agenda) => {
    const { [issue]: present, ...others } = agenda.stamps;
    return present === stamp ? { ...agenda, stamps: others } : agenda;
  });
}
