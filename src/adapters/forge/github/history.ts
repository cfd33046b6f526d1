import { z } from "zod";
import { firstMerged, lastEndedFirst, titleAt } from "../history.ts";
import { isVariableName } from "../names.ts";
import type { History, Wording, WordingQuestion } from "../port.ts";
import type { Client } from "./client.ts";
import { pagedList } from "./item-lists.ts";
import { ACTOR, ActorNode, nodesOf } from "./nodes.ts";
import { pullPages, queryItem, queryPull } from "./query.ts";

const Renaming = z
  .object({ createdAt: z.string(), previousTitle: z.string() })
  .transform(({ createdAt, previousTitle }) => ({ at: createdAt, from: previousTitle }));

/** Despite its name, `diff` is the whole body after the edit. It is null for a version that was deleted. */
const Version = z.object({ editedAt: z.string(), diff: z.string().nullable() });
type Version = z.infer<typeof Version>;

const HEAD_TIME = {
  fields: "commits(last: 1) { nodes { commit { oid committedDate } } }",
  schema: z.object({
    commits: nodesOf(z.object({ commit: z.object({ oid: z.string(), committedDate: z.string() }) })),
  }),
};

const Variable = z.object({ value: z.string() });

const FileNode = z.object({ path: z.string(), additions: z.number(), deletions: z.number() });
const files = pagedList("pull", "files", "", "path additions deletions", FileNode);

const ENDED_FIELDS = "number title body closedAt mergedAt updatedAt mergeCommit { oid }";
const EndedNode = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string(),
  closedAt: z.string().nullable(),
  mergedAt: z.string().nullable(),
  updatedAt: z.string(),
  mergeCommit: z.object({ oid: z.string() }).nullable(),
});

const BY_UPDATE = "orderBy: { field: UPDATED_AT, direction: DESC }";
const ENDED = {
  what: "the query for ended pull requests",
  filter: `states: [MERGED, CLOSED], first: 100, ${BY_UPDATE}`,
  fields: ENDED_FIELDS,
  node: EndedNode.transform(endedOf),
};
const MERGED = {
  what: "the query for merged pull requests",
  // GitHub cuts a query off after 10 seconds, and works out a diff for each of these.
  filter: `states: MERGED, first: 25, ${BY_UPDATE}`,
  fields: `${ENDED_FIELDS} author ${ACTOR} ${files.firstPage}`,
  node: EndedNode.extend({ author: ActorNode, files: files.page.nullable() }).transform(endedOf),
};

export function createHistory(client: Client): History {
  return {
    async variable(name) {
      if (!isVariableName(name)) return undefined;
      return (await client.find("/repos/{owner}/{repo}/actions/variables/{name}", { name }, Variable))?.value;
    },
    async *mergedPulls(limit) {
      for await (const node of firstMerged(lastEndedFirst(pullPages(client, MERGED)), limit)) {
        const { number, title, body, author, endedAt, commit } = node;
        // GitHub gives no list for a diff that it can no longer make.
        const changed = node.files ? await files.whole(client, number, node.files) : [];
        yield { number, title, body, author, mergedAt: endedAt, commit, files: changed };
      }
    },
    endedPulls: () => lastEndedFirst(pullPages(client, ENDED)),
    /** GitHub keeps no time for an ordinary push. A commit is made before it is pushed. */
    async headTime(pull) {
      const { data } = await queryPull(client, pull.number, HEAD_TIME);
      return data.commits.find(({ commit }) => commit.oid === pull.head)?.commit.committedDate;
    },
    wording: (question) => readWording(client, question),
  };
}

function endedOf<T extends z.infer<typeof EndedNode>>({ closedAt, mergedAt, mergeCommit, ...pull }: T) {
  const endedAt = mergedAt ?? closedAt ?? pull.updatedAt;
  return { ...pull, endedAt, isMerged: mergedAt !== null, commit: mergeCommit?.oid };
}

async function readWording(client: Client, { kind, number, at }: WordingQuestion): Promise<Wording> {
  const renamed = "... on RenamedTitleEvent { createdAt previousTitle }";
  const renamings = pagedList(kind, "timelineItems", "itemTypes: [RENAMED_TITLE_EVENT]", renamed, Renaming);
  const versions = pagedList(kind, "userContentEdits", "", "editedAt diff", Version);
  const { data } = await queryItem(client, kind, number, {
    fields: `title body lastEditedAt ${renamings.firstPage} ${versions.firstPage}`,
    schema: z.object({
      title: z.string(),
      body: z.string(),
      lastEditedAt: z.string().nullable(),
      timelineItems: renamings.page,
      userContentEdits: versions.page.nullable(),
    }),
  });
  const title = titleAt(at, data.title, await renamings.whole(client, number, data.timelineItems));
  if (data.lastEditedAt === null || Date.parse(data.lastEditedAt) <= Date.parse(at))
    return { title, body: data.body };
  const known = data.userContentEdits ? await versions.whole(client, number, data.userContentEdits) : [];
  return { title, body: versionAt(at, known)?.diff ?? undefined };
}

function versionAt(at: string, versions: Version[]): Version | undefined {
  const timeOf = ({ editedAt }: Version) => Date.parse(editedAt);
  return versions
    .toSorted((one, other) => timeOf(other) - timeOf(one))
    .find((version) => timeOf(version) <= Date.parse(at));
}
