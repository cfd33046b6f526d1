import { z } from "zod";
import type { Label, Labels } from "../port.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";

const LABELS = "/repos/{owner}/{repo}/labels";
const ITEM_LABELS = "/repos/{owner}/{repo}/issues/{issue_number}/labels";
const LONGEST_DESCRIPTION = 100;

const ListedLabel = z.object({
  name: z.string(),
  color: z.string(),
  description: z
    .string()
    .nullable()
    .transform((text) => text ?? ""),
});

export function createLabels(client: Client): Labels {
  const list = () => client.list(LABELS, {}, ListedLabel);
  return {
    list,
    async add(item, labels) {
      if (labels.length === 0) return;
      const existing = new Set((await list()).map(({ name }) => name.toLowerCase()));
      for (const label of labels) {
        if (!existing.has(label.name.toLowerCase())) await define(client, label);
      }
      await client.write(`POST ${ITEM_LABELS}`, {
        issue_number: item,
        labels: labels.map(({ name }) => name),
      });
    },
    async remove(item, name) {
      await client
        .write(`DELETE ${ITEM_LABELS}/{name}`, { issue_number: item, name })
        .catch(onStatus([404], () => {}));
    },
  };
}

async function define(client: Client, { name, color, description }: Label): Promise<void> {
  const label = {
    name,
    color: color.replace(/^#/, ""),
    description: description.slice(0, LONGEST_DESCRIPTION),
  };
  await client.write(`POST ${LABELS}`, label).catch(
    onStatus([422], (error) => {
      if (!error.said.includes("already_exists")) throw error;
    }),
  );
}
