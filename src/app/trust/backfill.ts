import { abilityOf, type Forge, type MergedPull } from "../../adapters/forge/port.ts";
import type { Change, Guidance } from "../../domain/change.ts";
import { isLockfile } from "../../domain/file-kinds.ts";
import { RepositoryFiles } from "../../policy/load.ts";
import type { Policy } from "../../policy/schema.ts";
import { sensitivePathMatcher } from "../../policy/sensitive-paths.ts";
import { classify } from "../../review/classify.ts";
import { generatedFiles } from "../../review/context/generated.ts";
import { count } from "../../text/words.ts";
import type { Entry } from "../../trust/history.ts";
import type { Ledger } from "../../trust/ledger.ts";
import { type Landed, revertsIn } from "../../trust/reverts.ts";
import type { Host } from "../host.ts";
import { progress } from "../output.ts";
import { type TrustOptions, withForge, withTrust } from "./open.ts";

/** A pull request may land as several commits. */
const COMMITS_PER_PULL = 3;

type Job = {
  forge: Pick<Forge, "host" | "repository" | "files" | "history">;
  policy: Policy;
  guidance: Guidance;
  limit: number;
  now: Date;
};

export function backfillTrust(host: Host, { limit, ...options }: TrustOptions & { limit: number }) {
  return withTrust(host, options, withForge, async ({ ledger, forge, now, policy: readPolicy }) => {
    const policy = await readPolicy();
    const guidance = await new RepositoryFiles(await forge.files.defaultBranch()).guidance(policy);
    progress(host, `Reading up to ${count(limit, "merged pull request")}…`);
    return backfill(ledger, { forge, policy, guidance, limit, now });
  });
}

/** Enters the newest merged pull requests. Reverts go in first, so a run that stops early overrates nobody. */
export async function backfill(ledger: Ledger, job: Job): Promise<{ pulls: number; authors: number }> {
  const { files, repository } = job.forge;
  const history = abilityOf(job.forge, "history");
  const noteReverts = (text: string, at: string, by: Landed) =>
    ledger.addReverts(revertsIn(text, ledger.slug, at, by));

  for (const { id, message, at } of await files.commits(
    repository.defaultBranch,
    job.limit * COMMITS_PER_PULL,
  )) {
    await noteReverts(message, at, { commit: id });
  }
  const authors = new Set<string>();
  let pulls = 0;
  for await (const pull of history.mergedPulls(job.limit)) {
    const { number, commit, author } = pull;
    await noteReverts(`${pull.title}\n\n${pull.body}`, pull.mergedAt, { number, commit });
    if (!author) continue;
    await ledger.see(author, job.now.toISOString());
    await ledger.add(author, { entries: [await entryOf(pull, job)] });
    authors.add(author.id);
    pulls++;
  }
  return { pulls, authors: authors.size };
}

async function entryOf(pull: MergedPull, { policy, guidance }: Job): Promise<Entry> {
  const change = outlineOf(pull);
  const generated = await generatedFiles(change, guidance, policy);
  const counted = pull.files.filter(({ path }) => !isLockfile(path) && !generated.has(path));
  const isSensitive = sensitivePathMatcher(policy.merge);
  return {
    number: pull.number,
    at: pull.mergedAt,
    result: "merged",
    category: classify(change),
    lines: counted.reduce((sum, { additions, deletions }) => sum + additions + deletions, 0),
    isSensitive: pull.files.some(({ path }) => isSensitive(path)),
    commit: pull.commit,
    source: "backfill",
  };
}

/** The change as far as history tells it: names, without any lines. */
function outlineOf({ title, body, files }: MergedPull): Change {
  const unread = async () => undefined;
  return {
    title,
    description: body,
    target: undefined,
    diff: { files: files.map(({ path }) => ({ path, status: "modified", kind: "text", hunks: [] })) },
    readBefore: unread,
    readAfter: unread,
  };
}
