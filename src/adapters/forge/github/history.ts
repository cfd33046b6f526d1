import { z } from "zod";
import { lastEndedFirst } from "../history.ts";
import { isVariableName } from "../names.ts";
import type { History } from "../port.ts";
import type { Client } from "./client.ts";
import { readHeadTime, readWording } from "./history-wording.ts";
import { ACTOR, ActorNode } from "./nodes.ts";
import { pagedList } from "./paged-list.ts";
import { eachPage, PAGE_INFO, type Page, pageOf, query } from "./query.ts";

const Variable = z.object({ value: z.string() });

const FileNode = z.object({ path: z.string(), additions: z.number(), deletions: z.number() });
const files = pagedList("pullRequest", "files", "", "path additions deletions", FileNode);

const MergedNode = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string(),
  author: ActorNode,
  mergedAt: z.string(),
  updatedAt: z.string(),
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  files: files.page.nullable(),
});

const EndedNode = z
  .object({
    number: z.number(),
    title: z.string(),
    body: z.string(),
    closedAt: z.string().nullable(),
    mergedAt: z.string().nullable(),
    updatedAt: z.string(),
    mergeCommit: z.object({ oid: z.string() }).nullable(),
  })
  .transform(({ closedAt, mergedAt, mergeCommit, ...pull }) => ({
    ...pull,
    endedAt: mergedAt ?? closedAt ?? pull.updatedAt,
    isMerged: mergedAt !== null,
    commit: mergeCommit?.oid,
  }));

type Listing<T> = {
  what: string;
  text: string;
  schema: z.ZodType<{ repository: { pullRequests: Page<T> } }>;
};

function listing<T>(what: string, filter: string, fields: string, node: z.ZodType<T>): Listing<T> {
  return {
    what: `the query for ${what} pull requests`,
    text: `query($owner: String!, $name: String!, $after: String) {
      repository(owner: $owner, name: $name) {
        pullRequests(${filter}, orderBy: { field: UPDATED_AT, direction: DESC }, after: $after) {
          ${PAGE_INFO}
          nodes { number title body mergedAt updatedAt mergeCommit { oid } ${fields} }
        }
      }
    }`,
    schema: z.object({ repository: z.object({ pullRequests: pageOf(node) }) }),
  };
}

// GitHub cuts a query off after 10 seconds, and works out a diff for each of these.
const MERGED = listing(
  "merged",
  "states: MERGED, first: 25",
  `author ${ACTOR} ${files.firstPage}`,
  MergedNode,
);
const ENDED = listing("ended", "states: [MERGED, CLOSED], first: 100", "closedAt", EndedNode);

export function createHistory(client: Client): History {
  return {
    async variable(name) {
      if (!isVariableName(name)) return undefined;
      return (await client.find("/repos/{owner}/{repo}/actions/variables/{name}", { name }, Variable))?.value;
    },
    async *mergedPulls(limit) {
      for await (const node of lastEndedFirst(pagesOf(client, MERGED), ({ mergedAt }) => mergedAt, limit)) {
        const { number, title, body, author, mergedAt } = node;
        // GitHub gives no list for a diff that it can no longer make.
        const changed = node.files ? await files.whole(client, number, node.files) : [];
        yield { number, title, body, author, mergedAt, commit: node.mergeCommit?.oid, files: changed };
      }
    },
    endedPulls: () => lastEndedFirst(pagesOf(client, ENDED), ({ endedAt }) => endedAt),
    headTime: (pull) => readHeadTime(client, pull),
    wording: (question) => readWording(client, question),
  };
}

async function* pagesOf<T extends { updatedAt: string }>(client: Client, asked: Listing<T>) {
  const read = async (after: string | null) =>
    (await query(client, { ...asked, variables: { after } })).data.repository.pullRequests;
  for await (const pulls of eachPage(await read(null), read)) {
    const last = pulls.at(-1);
    if (last) yield { pulls, updatedAt: last.updatedAt };
  }
}
