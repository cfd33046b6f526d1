import { abilityOf, type MergedPull } from "../../adapters/forge/port.ts";
import type { Change, Guidance } from "../../domain/change.ts";
import { isLockfile } from "../../domain/file-kinds.ts";
import { RepositoryFiles } from "../../policy/load.ts";
import type { Policy } from "../../policy/schema.ts";
import { sensitivePathMatcher } from "../../policy/sensitive-paths.ts";
import { classify } from "../../review/classify.ts";
import { generatedFiles } from "../../review/context/generated.ts";
import { count } from "../../text/words.ts";
import type { Entry } from "../../trust/history.ts";
import { type Landed, revertsIn } from "../../trust/reverts.ts";
import type { Host } from "../host.ts";
import { progress } from "../output.ts";
import { type TrustOptions, withForge, withTrust } from "./open.ts";

/** A pull request may land as several commits. */
const COMMITS_PER_PULL = 3;

/** Enters the newest merged pull requests. Reverts go in first, so a run that stops early overrates nobody. */
export function backfillTrust(host: Host, { limit, ...options }: TrustOptions & { limit: number }) {
  return withTrust(host, options, withForge, async ({ ledger, forge, now, policy: readPolicy }) => {
    const policy = await readPolicy();
    const guidance = await new RepositoryFiles(await forge.files.defaultBranch()).guidance(policy);
    progress(host, `Reading up to ${count(limit, "merged pull request")}…`);
    const history = abilityOf(forge, "history");
    const noteReverts = (text: string, at: string, by: Landed) =>
      ledger.addReverts(revertsIn(text, ledger.slug, at, by, forge.pullSign));

    const commits = await forge.files.commits(forge.repository.defaultBranch, limit * COMMITS_PER_PULL);
    for (const { id, message, at } of commits) await noteReverts(message, at, { commit: id });
    const authors = new Set<string>();
    let pulls = 0;
    for await (const pull of history.mergedPulls(limit)) {
      const { number, commit, author } = pull;
      await noteReverts(`${pull.title}\n\n${pull.body}`, pull.mergedAt, { number, commit });
      if (!author) continue;
      await ledger.see(author, now.toISOString());
      await ledger.add(author, { entries: [await entryOf(pull, policy, guidance)] });
      authors.add(author.id);
      pulls++;
    }
    return { pulls, authors: authors.size };
  });
}

async function entryOf(pull: MergedPull, policy: Policy, guidance: Guidance): Promise<Entry> {
  const change = outlineOf(pull);
  const generated = await generatedFiles(change, guidance, policy);
  const counted = pull.files.filter(({ path }) => !isLockfile(path) && !generated.has(path));
  const isSensitive = sensitivePathMatcher(policy.merge, guidance);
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
