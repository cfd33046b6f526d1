import { z } from "zod";
import type { Label, Labels } from "../port.ts";
import type { Client } from "./client.ts";
import { parseReply } from "./replies.ts";
import { LabelReply, listOf } from "./schemas.ts";

type KnownLabel = z.infer<typeof LabelReply>;

const named = (name: string) => (label: KnownLabel) => label.name.toLowerCase() === name.toLowerCase();

export function giteaLabels(client: Client): Labels {
  return {
    async add(item, labels) {
      if (labels.length === 0) return;
      const known = await client.list("labels", LabelReply);
      const shared = labels.every(({ name }) => known.some(named(name))) ? [] : await sharedLabels(client);
      // By id: Gitea matches names by case, and ignores an unknown one without a word.
      const ids = new Set<number>();
      for (const label of labels) {
        const found = known.find(named(label.name)) ?? shared.find(named(label.name));
        const usable = found ?? (await createLabel(client, label));
        if (!found) known.push(usable);
        ids.add(usable.id);
      }
      await client.write("POST", `issues/${item}/labels`, { labels: [...ids] });
    },

    async remove(item, name) {
      const present = await client.get(`issues/${item}/labels`, listOf(LabelReply));
      for (const { id } of present.filter(named(name))) {
        await client.write("DELETE", `issues/${item}/labels/${id}`);
      }
    },
  };
}

/** The labels that the owning organisation offers to all its repositories. */
async function sharedLabels(client: Client): Promise<KnownLabel[]> {
  const organisation = `/orgs/${encodeURIComponent(client.owner)}`;
  if (!(await client.find(organisation, z.object({})))) return [];
  return client.list(`${organisation}/labels`, LabelReply);
}

async function createLabel(client: Client, { name, color, description }: Label): Promise<KnownLabel> {
  const body = { name, color, description };
  return parseReply(await client.send({ method: "POST", path: "labels", body }), LabelReply);
}
