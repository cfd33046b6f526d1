import { z } from "zod";
import { firstMerged, lastEndedFirst, titleAt } from "../history.ts";
import { isVariableName } from "../names.ts";
import type { History, Wording, WordingQuestion } from "../port.ts";
import type { Client } from "./client.ts";
import { readIssue } from "./issues.ts";
import { isOpen, ListedRequest, landedAs, readRequest, requestPath } from "./merge-request.ts";
import { readNotes } from "./notes.ts";
import { PAGE_SIZE } from "./paging.ts";
import { descriptionEdits, renamings } from "./rewordings.ts";
import { itemOf, Text, Time } from "./schemas.ts";

const Variable = z.object({ value: z.string().nullish(), masked: z.boolean().nullish() });
const Version = z.object({ head_commit_sha: Text, created_at: Time });

/** The patch starts at its first hunk. A file that is too large has none, and so counts no lines. */
const File = z.object({ new_path: z.string(), diff: Text }).transform(({ new_path, diff }) => ({
  path: new_path,
  additions: `\n${diff}`.split("\n+").length - 1,
  deletions: `\n${diff}`.split("\n-").length - 1,
}));

export function gitlabHistory(client: Client): History {
  return {
    /** A masked variable is what other forges call a secret. */
    async variable(name) {
      const found = isVariableName(name) ? await client.find(`variables/${name}`, Variable) : undefined;
      return found?.masked ? undefined : (found?.value ?? undefined);
    },
    async *mergedPulls(limit) {
      for await (const pull of firstMerged(lastEndedFirst(endedPages(client, "merged")), limit)) {
        const { number, title, body, author, endedAt, commit } = pull;
        const files = await client.list(`${requestPath(number)}/diffs`, File);
        yield { number, title, body, author, mergedAt: endedAt, commit, files };
      }
    },
    endedPulls: () => lastEndedFirst(endedPages(client, "all")),
    /** Each push makes a version, and the newest is listed first. */
    async headTime({ number, head }) {
      const versions = await client.list(`${requestPath(number)}/versions`, Version);
      return versions.findLast(({ head_commit_sha }) => head_commit_sha === head)?.created_at;
    },
    wording: (question) => readWording(client, question),
  };
}

/** No filter gives both the merged and the closed ones. */
async function* endedPages(client: Client, state: "merged" | "all") {
  const path = `merge_requests?state=${state}&order_by=updated_at&sort=desc`;
  let page: ListedRequest[] = [];
  const ended = () => page.filter((request) => !isOpen(request)).map(toEnded);
  for await (const request of client.each(path, ListedRequest)) {
    if (page.push(request) < PAGE_SIZE) continue;
    yield ended();
    page = [];
  }
  yield ended();
}

function toEnded(request: ListedRequest) {
  const isMerged = request.state === "merged";
  const endedAt = (isMerged ? request.merged_at : request.closed_at) ?? request.updated_at;
  return { ...itemOf(request), endedAt, isMerged, commit: landedAs(request) };
}

/** The API gives no earlier description, only the time of each edit. */
async function readWording(client: Client, { kind, number, at }: WordingQuestion): Promise<Wording> {
  const { title, description } = await (kind === "pull" ? readRequest : readIssue)(client, number);
  const notes = await readNotes(client, { kind, number });
  const isEdited = descriptionEdits(notes).some((time) => Date.parse(time) > Date.parse(at));
  return { title: titleAt(at, title, renamings(notes)), body: isEdited ? undefined : description };
}
