import { Policy } from "../../src/policy/schema.ts";
import { MOST_REPLIES } from "./settings.ts";
import { LOCK_FILE, MOST_LINES } from "./world/project.ts";
import type { World } from "./world/world.ts";

export const givenPolicy = (world: World) => Policy.parse(JSON.parse(policyFile(world, true)));

export function policyFile({ settings, without }: World, isAutonomous: boolean): string {
  return JSON.stringify({
    mode: isAutonomous ? "autonomous" : "assist",
    abilities: { approve: settings.approves },
    admission: { everyone: true },
    merge: {
      minTier: "untrusted",
      maxLines: MOST_LINES,
      maxPerDay: settings.mergesPerDay,
      train: settings.train,
      ...(without === "up-to-date" && { upToDate: false }),
    },
    ...(without === "every-file" && { review: { ignore: [LOCK_FILE, "dist/**", "vendor/**", "art/**"] } }),
    ...(without === "own-commits" && { fix: { needsApproval: false } }),
    issues: { closeOnCompletion: settings.closesOnCompletion },
    commentHandling: { maxCommentCount: MOST_REPLIES * (without === "reply-cap" ? 4 : 1) },
    budget: settings.budget,
  });
}
