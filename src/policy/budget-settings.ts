import { z } from "zod";

const calls = (fallback: number, what: string) => z.int().min(0).default(fallback).describe(what);
const dollars = (fallback: number, what: string) => z.number().min(0).default(fallback).describe(what);

export const Budget = z.strictObject({
  callsPerDay: calls(2_000, "Model calls in one UTC day."),
  callsPerAuthorPerDay: calls(400, "Calls in one day for one author's pull requests and issues."),
  callsPerStrangerPerDay: calls(60, "Calls in one day for the issues of one author without write access."),
  dollarsPerDay: dollars(
    50,
    "Dollars in one day. A model with no known price counts at $5 in and $30 out a million tokens.",
  ),
  dollarsPerAuthorPerDay: dollars(15, "Dollars in one day for one author."),
  dollarsPerReview: dollars(5, "Dollars for one review, or one reply on an issue."),
});
