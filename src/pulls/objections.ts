import { z } from "zod";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { ReviewEntry } from "./record.ts";

export const Objections = z.object({ format: z.literal(1), reviews: z.array(ReviewEntry) });

/** The model's objections to one commit, kept apart so that a new pull request from it is no fresh start. */
export function objectionsAt({ store, forge }: Wiring, head: string) {
  return new Document(store, keyOf(forge, "objections", head), {
    schema: Objections,
    empty: { format: 1, reviews: [] },
  });
}
