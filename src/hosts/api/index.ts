// Everything exported here is kept for ever.
export { UsageError } from "../../domain/errors.ts";
export { readiness } from "./readiness.ts";
export { review } from "./review.ts";
export { trust } from "./trust.ts";
export type {
  Outcome,
  Readiness,
  ReadinessOptions,
  Review,
  ReviewOptions,
  Trust,
  TrustOptions,
} from "./types.ts";
