import { z } from "zod";

export const TrustSettings = z.strictObject({
  model: z
    .enum(["default", "v1"])
    .default("default")
    .describe("How outcomes become a score. `v1` is the arithmetic of the milaidy pipeline."),
});
