import { z } from "zod";

const Issuer = z.strictObject({
  name: z.string().min(1).describe("What `reeve trust show` calls it."),
  key: z
    .string()
    .regex(/^ed25519:[\w-]{43}$/, "not a public key as `reeve trust keygen` prints it")
    .describe("Its public key, as `reeve trust keygen` prints it."),
});

export const TrustSettings = z.strictObject({
  model: z
    .enum(["default", "v1"])
    .default("default")
    .describe("How outcomes become a score. `v1` is the arithmetic of the milaidy pipeline."),
  shareWith: z
    .array(z.string().regex(/^[\w.-]+(\/[\w.-]+)+$/, "not OWNER/NAME"))
    .default([])
    .describe(
      "Repositories on the same forge and store whose outcomes count here. Each must name this one too.",
    ),
  issuers: z
    .array(Issuer)
    .default([])
    .describe("Whose signed records `reeve trust import` accepts, each as a `name` and a public `key`."),
});
export type TrustSettings = z.infer<typeof TrustSettings>;
