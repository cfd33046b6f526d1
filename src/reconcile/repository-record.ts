import { z } from "zod";
import type { Forge } from "../forge/port.ts";
import type { Store } from "../store/port.ts";
import { Document, keyOf } from "./documents.ts";

const RepositoryRecord = z.object({
  format: z.literal(1),
  /** When Reeve first ran on it, dry runs aside. */
  firstSeenAt: z.string().nullable(),
  /** What the last readable policy let Reeve say. A broken policy is announced no louder than that. */
  voice: z.object({ comment: z.boolean(), check: z.boolean() }),
});
export type RepositoryRecord = z.infer<typeof RepositoryRecord>;

export function repositoryRecord({ store, forge }: { store: Store; forge: Forge }) {
  return new Document(store, keyOf(forge, "repository"), {
    schema: RepositoryRecord,
    empty: { format: 1, firstSeenAt: null, voice: { comment: true, check: true } },
  });
}
