import { z } from "zod";

/** Events differ in shape, so a part that cannot be read counts as absent. */
export const lenient = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);

export const ItemNumber = z.int().positive().max(999_999_999);
export const Commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
