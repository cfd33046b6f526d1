import { z } from "zod";
import type { PullRequest } from "../../../domain/pull.ts";
import { titleAt } from "../history.ts";
import type { Wording, WordingQuestion } from "../port.ts";
import type { Client } from "./client.ts";
import { nodesOf } from "./nodes.ts";
import { pagedList } from "./paged-list.ts";
import { queryItem, queryPull } from "./query.ts";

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

/** GitHub keeps no time for an ordinary push. A commit is made before it is pushed. */
export async function readHeadTime(client: Client, pull: PullRequest): Promise<string | undefined> {
  const { data } = await queryPull(client, pull.number, HEAD_TIME);
  return data.commits.find(({ commit }) => commit.oid === pull.head)?.commit.committedDate;
}

export async function readWording(client: Client, { kind, number, at }: WordingQuestion): Promise<Wording> {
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
