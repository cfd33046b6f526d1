import type { z } from "zod";

/** For `safeParse`, which otherwise keeps a fault for each item of a long, wrong list. */
export const FIRST_FAULT: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };
