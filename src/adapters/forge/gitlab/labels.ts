import PQueue from "p-queue";
import { z } from "zod";
import { isPauseLabel, PAUSE_LABEL } from "../pause-label.ts";
import type { Label, Labels, Pause } from "../port.ts";
import { type Client, itemPath } from "./client.ts";
import { faultOf } from "./replies.ts";
import { Id, Text } from "./schemas.ts";

const LabelReply = z.object({
  id: Id,
  name: z.string(),
  color: z.string(),
  description: Text,
  archived: z.boolean().nullish(),
});

const Labelled = z.object({ labels: z.array(z.string()) });

const isSame = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

/** GitLab tells `Bug` from `bug`, and makes up a label for a name that it does not know. */
export function gitlabLabels(client: Client): Labels {
  const oneAtATime = new PQueue({ concurrency: 1 });
  return {
    /** With those of the groups above the project. */
    async list() {
      const all = (await client.list("labels", LabelReply)).filter(({ archived }) => !archived);
      const distinct = new Map(all.map((label) => [label.name.toLowerCase(), label]));
      return [...distinct.values()].map(({ name, color, description }) => ({
        name,
        color: color.replace(/^#/, "").toLowerCase(),
        description,
      }));
    },

    async add(item, labels) {
      if (labels.length === 0) return;
      const names = await oneAtATime.add(() => ensureLabels(client, labels));
      await client.write("PUT", itemPath(item), { add_labels: names.join(",") });
    },

    async remove(item, name) {
      const present = (await client.get(itemPath(item), Labelled)).labels.filter((one) => isSame(one, name));
      if (present.length > 0) await client.write("PUT", itemPath(item), { remove_labels: present.join(",") });
    },
  };
}

export function gitlabPause(client: Client): Pause {
  // A group's label cannot be deleted from the project, so it could not be resumed there.
  const path = `labels?include_ancestor_groups=false&search=${encodeURIComponent(PAUSE_LABEL.name)}`;
  const find = async () => (await client.list(path, LabelReply)).filter(isPauseLabel);
  return {
    isOn: async () => (await find()).length > 0,
    async set(on) {
      const labels = await find();
      if (on && labels.length === 0) await client.write("POST", "labels", fieldsOf(PAUSE_LABEL));
      for (const { id } of on ? [] : labels) await client.write("DELETE", `labels/${id}`);
    },
  };
}

/** Gives their names as the project spells them. A name with a comma is refused here, before it can pass for two. */
async function ensureLabels(client: Client, labels: Label[]): Promise<string[]> {
  const known = (await client.list("labels", LabelReply)).map(({ name }) => name);
  const names = new Set<string>();
  for (const label of labels) {
    const found = known.find((name) => isSame(name, label.name));
    names.add(found ?? label.name);
    if (found) continue;
    const reply = await client.send({ method: "POST", path: "labels", body: fieldsOf(label) });
    if (!reply.ok && reply.status !== 409) throw faultOf(reply);
    known.push(label.name);
  }
  return [...names];
}

const fieldsOf = ({ name, color, description }: Label) => ({ name, color: `#${color}`, description });
