import { z } from "zod";
import type { PullReading } from "../pull-reading.ts";
import { Client } from "./client.ts";
import { connect, type GitHubOptions } from "./connect.ts";
import { parseReply } from "./failure.ts";
import { selfOf, VIEWER_FIELD, ViewerNode } from "./nodes.ts";
import { policyFileQuery } from "./policy-file.ts";
import { completeSnapshot, SNAPSHOT } from "./snapshot.ts";
import { createStandingQuery } from "./standing.ts";

/** With a token, the viewer, the snapshot and the policy file come in one request. */
export async function readGitHubPull(
  options: GitHubOptions,
  number: number,
  policyPaths: string[],
): Promise<PullReading> {
  const { connection, authentication, app } = await connect(options);
  const client = new Client(connection, authentication);
  const policy = policyFileQuery(policyPaths);
  const beside = { root: VIEWER_FIELD, repository: policy.repositoryFields };
  const answer = await createStandingQuery(client)(number, { ...SNAPSHOT, beside });
  const { viewer } = parseReply("the query for the viewer", z.object({ viewer: ViewerNode }), answer.reply);
  const { snapshot, insiders } = await completeSnapshot(client, answer);
  return {
    reading: { state: snapshot, source: "forge", viewer: selfOf(viewer, app?.slug), insiders },
    snapshot,
    policyFile: await policy.read(client, answer.reply),
  };
}
