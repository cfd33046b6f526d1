import { ServiceError, UsageError } from "../../domain/errors.ts";
import { faultText } from "../../proof/wording.ts";
import { settlePull } from "../../pulls/item.ts";
import { openPullsOf } from "../../pulls/open-pulls.ts";
import { requestReview } from "../../pulls/request-review.ts";
import type { ConfigOption } from "../config.ts";
import type { Host } from "../host.ts";
import { progress } from "../output.ts";
import { openTarget, type RepoOption } from "../target.ts";
import { onceFree } from "../waiting.ts";
import { withRepo } from "../wiring.ts";
import { isUnfinished, type Reviewed } from "./review.ts";

const POSTING = {
  comment: true,
  check: true,
  reply: false,
  label: false,
  tierLabel: false,
  revert: false,
  approve: false,
  merge: false,
  close: false,
  fix: false,
  apply: false,
};

/** A posted verdict counts, so it goes through the loop and the store like any other. */
export async function postReview(
  host: Host,
  target: string | undefined,
  options: ConfigOption & RepoOption,
): Promise<Reviewed> {
  const { forge, number } = await openTarget(host, target, options);
  const { pull } = await forge.pulls.snapshot(number);
  if (pull.state !== "open")
    throw new UsageError({
      place: pull.url,
      problem: `it is ${pull.state}`,
      cure: "Review it without --post.",
    });
  return withRepo(host, forge, { ...options, abilities: POSTING }, async (repo) => {
    if (repo.setup.fault) throw repo.setup.fault;
    await openPullsOf(repo).list();
    await requestReview(repo.wiring, pull);
    const { plan, done } = await onceFree(host, () => settlePull(repo, number));

    const { decision, reason, verdict } = plan.reviewState;
    // A broken sandbox is shown with the review, which has been posted all the same.
    const fault = verdict?.proof?.fault === undefined ? undefined : faultText(verdict.proof.fault);
    const failedWrite = done.find(
      ({ outcome, detail }) => outcome === "failed" && detail && detail !== fault,
    );
    if (failedWrite || !verdict)
      throw new ServiceError({ message: failedWrite?.detail ?? reason, transient: false });
    progress(host, `Posted on ${pull.url}`);
    const posted = { ...verdict, decision, reason };
    return {
      verdict: posted,
      notSent: [],
      hasModel: Boolean(repo.wiring.models),
      isUnfinished: isUnfinished(posted),
    };
  });
}
