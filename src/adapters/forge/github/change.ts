import { z } from "zod";
import type { Change } from "../../../domain/change.ts";
import type { Diff } from "../../../domain/diff.ts";
import { UsageError } from "../../../domain/errors.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import { parseDiff } from "../diff/parse.ts";
import { restoreLines, type Sides } from "../diff/restore-lines.ts";
import { asUnread } from "../diff/too-large.ts";
import { movedWhileRead } from "../refusals.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";
import { onStatus } from "./failure.ts";
import { readListedFiles } from "./listed-files.ts";
import { queryPull } from "./query.ts";

export const COMPARE = "/repos/{owner}/{repo}/compare/{basehead}";
/** A diff that takes GitHub too long ends in a 5xx every time. */
export const TOO_LARGE = [406, 422, 500, 502, 503, 504];

const Comparison = z.object({ merge_base_commit: z.object({ sha: z.string() }) });
const DiffText = z.union([
  z.string(),
  z.instanceof(ArrayBuffer).transform((raw) => Buffer.from(raw).toString()),
]);
const POSITION = {
  fields: "headRefOid baseRefName changedFiles",
  schema: z.object({ headRefOid: z.string(), baseRefName: z.string(), changedFiles: z.number() }),
};

export async function readChange(client: Client, pull: PullRequest): Promise<Change> {
  const sides = sidesOf(client, pull);
  const diff = await readDiff(client, pull, sides);
  return {
    title: pull.title,
    description: pull.body,
    target: pull.base,
    diff: { ...diff, files: await restoreLines(diff.files, sides) },
    readBefore: async (path) => (await sides.before()).read(path),
    readAfter: sides.after.read,
  };
}

const rangeOf = (pull: PullRequest) => `${pull.baseCommit}...${pull.head}`;

function sidesOf(client: Client, pull: PullRequest): Sides<CommitTree> {
  let mergeBase: CommitTree | undefined;
  return {
    after: new CommitTree(client, pull.head),
    async before() {
      if (mergeBase) return mergeBase;
      const comparison = await client.get(COMPARE, { basehead: rangeOf(pull), per_page: 1 }, Comparison);
      mergeBase = new CommitTree(client, comparison.merge_base_commit.sha);
      return mergeBase;
    },
  };
}

/** A comparison of two commit ids cannot be moved by a push, as the pull request's own diff can. */
async function readDiff(client: Client, pull: PullRequest, sides: Sides<CommitTree>): Promise<Diff> {
  const { changedFiles } = await confirmPosition(client, pull);
  const text = await client
    .get(COMPARE, { basehead: rangeOf(pull), accept: "application/vnd.github.diff" }, DiffText)
    .catch(onStatus(TOO_LARGE, () => undefined));
  const diff = text === undefined ? undefined : parsed(text);
  if (diff && diff.files.length >= changedFiles) return diff;

  const listed = await readListedFiles(client, pull.number, changedFiles, sides).catch(asUnread);
  await confirmPosition(client, pull);
  return listed;
}

/** A diff that cannot be read is no mistake of the user's, and the list of files may still serve. */
function parsed(text: string): Diff | undefined {
  try {
    return parseDiff(text, "GitHub's diff");
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

async function confirmPosition(client: Client, pull: PullRequest) {
  const { data } = await queryPull(client, pull.number, POSITION);
  if (data.headRefOid === pull.head && data.baseRefName === pull.base) return data;
  throw movedWhileRead(client.slug, pull.number);
}
