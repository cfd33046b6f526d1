import PQueue from "p-queue";
import { z } from "zod";
import { isPauseLabel, PAUSE_LABEL } from "../pause-label.ts";
import type { Label, Labels, Pause } from "../port.ts";
import type { Client } from "./client.ts";
import { parseReply } from "./replies.ts";
import { LabelReply, listOf } from "./schemas.ts";

type KnownLabel = z.infer<typeof LabelReply>;

const named = (name: string) => (label: KnownLabel) => label.name.toLowerCase() === name.toLowerCase();

const DescribedLabel = LabelReply.extend({
  color: z.string(),
  description: z.string(),
  is_archived: z.boolean(),
});

export function giteaLabels(client: Client): Labels {
  // Gitea allows two labels of one name, so looking for one and creating it must not overlap with another call.
  const oneAtATime = new PQueue({ concurrency: 1 });
  return {
    async list() {
      const all = [...(await client.list("labels", DescribedLabel)), ...(await sharedLabels(client))];
      return all
        .filter((label) => !label.is_archived && all.find(named(label.name)) === label)
        .map(({ name, color, description }) => ({ name, color, description }));
    },

    async add({ number }, labels) {
      if (labels.length === 0) return;
      // By id: Gitea matches names by case, and ignores an unknown one without a word.
      const ids = await oneAtATime.add(() => ensureLabels(client, labels));
      await client.write("POST", `issues/${number}/labels`, { labels: ids });
    },

    async remove({ number }, name) {
      const present = await client.get(`issues/${number}/labels`, listOf(LabelReply));
      for (const { id } of present.filter(named(name))) {
        await client.write("DELETE", `issues/${number}/labels/${id}`);
      }
    },
  };
}

export function giteaPause(client: Client): Pause {
  const find = async () => (await client.list("labels", LabelReply)).filter(isPauseLabel);
  return {
    isOn: async () => (await find()).length > 0,
    async set(on) {
      const labels = await find();
      if (on && labels.length === 0) await createLabel(client, PAUSE_LABEL);
      for (const { id } of on ? [] : labels) await client.write("DELETE", `labels/${id}`);
    },
  };
}

/** Gives their ids. */
async function ensureLabels(client: Client, labels: Label[]): Promise<number[]> {
  const known = await client.list("labels", LabelReply);
  const shared = labels.every(({ name }) => known.some(named(name))) ? [] : await sharedLabels(client);
  const ids = new Set<number>();
  for (const label of labels) {
    const found = known.find(named(label.name)) ?? shared.find(named(label.name));
    const usable = found ?? (await createLabel(client, label));
    if (!found) known.push(usable);
    ids.add(usable.id);
  }
  return [...ids];
}

/** The labels that the owning organisation offers to all its repositories. */
async function sharedLabels(client: Client): Promise<z.infer<typeof DescribedLabel>[]> {
  const organisation = `/orgs/${encodeURIComponent(client.owner)}`;
  if (!(await client.find(organisation, z.object({})))) return [];
  return client.list(`${organisation}/labels`, DescribedLabel);
}

async function createLabel(client: Client, { name, color, description }: Label): Promise<KnownLabel> {
  const body = { name, color, description };
  return parseReply(await client.send({ method: "POST", path: "labels", body }), LabelReply);
}
