import { openCheckout } from "../../adapters/forge/git/repository.ts";
import type { Models } from "../../adapters/model/port.ts";
import type { Store } from "../../adapters/store/port.ts";
import { UsageError } from "../../domain/errors.ts";
import { slugOf } from "../../domain/pull.ts";
import { additionsFrom } from "../../policy/environment.ts";
import { RepositoryFiles } from "../../policy/load.ts";
import { replayCommits } from "../../replay/commits.ts";
import type { Replayable } from "../../replay/item.ts";
import { MAX_ITEMS } from "../../replay/limits.ts";
import type { Period } from "../../replay/past.ts";
import { replayPulls } from "../../replay/pulls.ts";
import { replayShadow } from "../../replay/shadow.ts";
import { type ConfigOption, configuredPolicy } from "../config.ts";
import type { Host } from "../host.ts";
import { atMostOne } from "../input.ts";
import { maskFor, progress } from "../output.ts";
import { loadSetup } from "../repository-setup.ts";
import { ownMergesIn } from "../stats/stats.ts";
import { readIfStored, withCacheStore, withStores } from "../stores.ts";
import { openRepository } from "../target.ts";
import type { Report } from "../views/replay.ts";

export type SourceOptions = ConfigOption & Partial<Period> & { git?: string; shadow?: boolean };
export type Opened = Pick<Report, "source" | "subject"> & { history: Replayable };

type Request = { repository: string | undefined; options: SourceOptions; models: Models | undefined };
type Work<T> = (opened: Opened) => Promise<T>;

const DEFAULT_LAST = 100;
const PROGRESS_EVERY = 10;

/** Reads the history that the options name, and keeps its store open for the length of `work`. */
export function withReplayable<T>(host: Host, request: Request, work: Work<T>): Promise<T> {
  const { git } = request.options;
  return git === undefined ? withPulls(host, request, work) : withCommits(host, git, request, work);
}

/** Says how far a long stretch of reading has come. */
export function counter(host: Host, verb: string) {
  return (done: number, total: number) => {
    if (done % PROGRESS_EVERY === 0 || done === total) progress(host, `${verb} ${done} of ${total}`);
  };
}

async function withPulls<T>(host: Host, { repository, options, models }: Request, work: Work<T>): Promise<T> {
  const { since, until, shadow } = options;
  if (since && until && since >= until)
    throw new UsageError({ place: "--since", problem: "it is not before --until", cure: "Swap them." });
  const period = { since, until, last: options.last ?? (since ? MAX_ITEMS : DEFAULT_LAST) };
  const policyOverride = await configuredPolicy(host, options);
  const forge = await openRepository(host, repository);
  const withHistory = async (store: Store) => {
    const wiring = {
      forge,
      store,
      models,
      issueModel: undefined,
      mask: maskFor(host),
      now: host.now,
      loadSetup,
      policyOverride,
      additions: additionsFrom(host.env),
      isWatching: false,
      dryRun: true,
    };
    return work({
      source: shadow ? "shadow" : "forge",
      subject: slugOf(forge.repository),
      history: await (shadow ? replayShadow : replayPulls)(wiring, period, counter(host, "Read")),
    });
  };
  return shadow
    ? withStores(host, { dryRun: true }, async (storeOf) => withHistory(await storeOf(forge)))
    : withCacheStore(host, async (open) => withHistory(await open()));
}

async function withCommits<T>(
  host: Host,
  range: string,
  { repository, options, models }: Request,
  work: Work<T>,
) {
  atMostOne({ "a repository": repository, "--git": range });
  const checkout = await openCheckout(host.cwd);
  if (!checkout) {
    const cure = "Run it in a checkout, or give OWNER/NAME.";
    throw new UsageError({ place: host.cwd, problem: "not in a git repository", cure });
  }
  const trunk = await checkout.defaultBranch();
  const files = new RepositoryFiles(trunk);
  const policy = (await configuredPolicy(host, options)) ?? (await files.policy());
  const job = {
    log: checkout.log,
    trunk: trunk?.commit,
    slugs: [...new Set((await checkout.remotes()).map(({ path }) => path.split("/").slice(-2).join("/")))],
    policy,
    guidance: await files.guidance(policy),
    mask: maskFor(host),
    ownMerges: (await readIfStored(host, undefined, ownMergesIn)) ?? new Set<string>(),
  };
  return withCacheStore(host, async (open) => {
    const reviews = models && { model: models.main.name, store: await open() };
    const history = await replayCommits({ ...job, reviews }, range, options.last);
    return work({ source: "git", subject: range, history });
  });
}
