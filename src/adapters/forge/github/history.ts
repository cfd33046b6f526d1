import { z } from "zod";
import { firstMerged, lastEndedFirst } from "../history.ts";
import { isVariableName } from "../names.ts";
import type { History } from "../port.ts";
import type { Client } from "./client.ts";
import { readHeadTime, readWording } from "./history-wording.ts";
import { ACTOR, ActorNode } from "./nodes.ts";
import { pagedList } from "./paged-list.ts";
import { pullPages } from "./query.ts";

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
    headTime: (pull) => readHeadTime(client, pull),
    wording: (question) => readWording(client, question),
  };
}

function endedOf<T extends z.infer<typeof EndedNode>>({ closedAt, mergedAt, mergeCommit, ...pull }: T) {
  const endedAt = mergedAt ?? closedAt ?? pull.updatedAt;
  return { ...pull, endedAt, isMerged: mergedAt !== null, commit: mergeCommit?.oid };
}
