import { z } from "zod";

const number = z.int().positive();

/** It only says what to look at. What is true of that is read from the forge when the job runs. */
export const Job = z.object({
  /** `site` is the forge's web address, with no slash at the end. */
  repository: z.object({ site: z.string(), owner: z.string(), name: z.string() }),
  subject: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("pull"), number }),
    z.object({ kind: z.literal("issue"), number }),
    /** By the number of its issue. */
    z.object({ kind: z.literal("fix"), number }),
    z.object({ kind: z.literal("pull-fix"), number }),
    /** By the number of the pull request that has ended. */
    z.object({ kind: z.literal("revert"), number }),
    z.object({ kind: z.literal("train"), number }),
    /** The open pull requests whose head, or merge group, is this commit. `queued` may be one of them. */
    z.object({ kind: z.literal("commit"), commit: z.string(), queued: number.optional() }),
    /** Whatever in the repository has changed or is due. */
    z.object({ kind: z.literal("sweep") }),
  ]),
});
export type Job = z.infer<typeof Job>;
export type RepositoryName = Job["repository"];

/** Asks for the same job again after a delay. A handler deals with its own faults, and with backoff. */
export type Handler = (job: Job) => Promise<{ againInMs?: number | undefined } | undefined>;

export type WorkOptions = {
  workers: number;
  /** Gets the queue's own faults that no caller waits for. The queue carries on after each. */
  onFault?(error: unknown): void;
};

export interface Queue {
  /** Says which queue this is, without any credential. */
  readonly description: string;
  /**
   * Jobs with the same key collapse while they wait, and the earlier time stands: a delayed job never
   * holds back a prompt one. If that key is running, it runs again afterwards. Works before `work`.
   */
  add(job: Job, options?: { delayMs?: number }): Promise<void>;
  /**
   * Starts this process's workers, and is called once. A key never runs twice at once, and repositories
   * take turns. A job whose handler rejects may be dropped: the next sweep finds its item again.
   */
  work(handler: Handler, options: WorkOptions): Promise<void>;
  /** How many jobs could start now, and how many wait for their time. */
  depth(): Promise<{ ready: number; delayed: number }>;
  /** Starts no more jobs, and resolves once the running ones have ended. */
  stop(): Promise<void>;
}

/** What workers are shared between. Forges ignore the letter case of names. */
export function groupOf({ repository: { site, owner, name } }: Pick<Job, "repository">): string {
  return `${site}/${owner}/${name}`.toLowerCase();
}

/** The same for all jobs that are about the same thing. */
export function keyOf(job: Job): string {
  const { subject } = job;
  const which = "number" in subject ? subject.number : "commit" in subject ? subject.commit : "";
  return `${groupOf(job)} ${subject.kind} ${which}`.trimEnd();
}
