import { z } from "zod";
import type { Client } from "./client.ts";
import { parseReply } from "./replies.ts";
import { CommitReply } from "./schemas.ts";

/** Undefined if the two share no history. */
export async function mergeBaseOf(client: Client, one: string, other: string): Promise<string | undefined> {
  const reply = await client.read(`repository/merge_base?refs%5B%5D=${one}&refs%5B%5D=${other}`);
  return reply.status === 404 ? undefined : parseReply(reply, z.object({ id: z.string() })).id;
}

export async function parentsOf(client: Client, commit: string): Promise<string[]> {
  return (await client.get(`repository/commits/${commit}?stats=false`, CommitReply)).parent_ids;
}
