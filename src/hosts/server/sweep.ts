import type { Job } from "../../adapters/queue/port.ts";
import type { ItemRef } from "../../app/look.ts";
import { DAY } from "../../engine/backoff.ts";
import type { Candidate } from "../../engine/pass.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { Schedule } from "../../engine/schedule.ts";
import { fixLane } from "../../fixes/lane.ts";
import { issueLane } from "../../issues/lane.ts";
import { pullLane } from "../../pulls/lane.ts";

type Add = (subject: Job["subject"]) => Promise<void>;

/** Queues the items of one repository that its listings show to have changed. A new one queues them all. */
export class Sweep {
  readonly #schedules = { pull: new Schedule(), issue: new Schedule(), fix: new Schedule() };

  async run(repo: RepoContext, add: Add): Promise<void> {
    await repo.refuseIfPaused();
    await this.#queue("pull", await pullLane.candidates(repo), repo.wiring.now(), add);
    await this.#queue("issue", await issueLane.candidates(repo), repo.wiring.now(), add);
    await this.#queue("fix", await fixLane.candidates(repo), repo.wiring.now(), add);
  }

  async #queue(kind: ItemRef["kind"], candidates: Candidate[], now: Date, add: Add): Promise<void> {
    const schedule = this.#schedules[kind];
    const byNumber = new Map(candidates.map((candidate) => [candidate.number, candidate]));
    schedule.keepOnly([...byNumber.keys()]);
    for (const { number, fingerprint, isLeftAlone } of byNumber.values()) {
      if (!schedule.isDue(number, fingerprint, now)) continue;
      // A record that cannot be read is for the item's own job to report.
      if (await isLeftAlone?.().catch(() => false)) {
        schedule.rest(number, fingerprint);
        continue;
      }
      await add({ kind, number });
      // The job asks for its own next look. This one is in case that job is lost.
      schedule.settled(number, fingerprint, new Date(now.getTime() + DAY), now);
    }
  }
}
