import { z } from "zod";
import { isPauseLabel, PAUSE_LABEL } from "../pause-label.ts";
import type { Label, Labels, Pause } from "../port.ts";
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

/** The pause is checked just before each write, so labelling takes over the list that that check read. */
export function createLabelsAndPause(client: Client): { labels: Labels; pause: Pause } {
  let unused: Label[] | undefined;
  const readList = async () => {
    unused = await listLabels(client);
    return unused;
  };
  const takeList = async () => {
    const labels = unused;
    unused = undefined;
    return labels ?? listLabels(client);
  };
  return { labels: createLabels(client, takeList), pause: createPause(client, readList) };
}

const listLabels = (client: Client) => client.list(LABELS, {}, ListedLabel);

function createLabels(client: Client, list: () => Promise<Label[]>): Labels {
  return {
    list: () => listLabels(client),
    async add(item, labels) {
      if (labels.length === 0) return;
      const existing = new Set((await list()).map(({ name }) => name.toLowerCase()));
      for (const label of labels) {
        if (!existing.has(label.name.toLowerCase())) await define(client, label);
      }
      await client.write(`POST ${ITEM_LABELS}`, {
        issue_number: item.number,
        labels: labels.map(({ name }) => name),
      });
    },
    async remove(item, name) {
      await client
        .write(`DELETE ${ITEM_LABELS}/{name}`, { issue_number: item.number, name })
        .catch(onStatus([404], () => {}));
    },
  };
}

function createPause(client: Client, list: () => Promise<Label[]>): Pause {
  // Asking for the one label would spend quota on every 404, and read lost access as "off".
  const find = async () => (await list()).find(isPauseLabel);
  return {
    isOn: async () => (await find()) !== undefined,
    async set(on) {
      const label = await find();
      if (on && !label) await define(client, PAUSE_LABEL);
      if (on || !label) return;
      // GitHub also answers 404 to a token that may not delete it.
      await client.write(`DELETE ${LABELS}/{name}`, { name: label.name }).catch(async (error) => {
        if (await find()) throw error;
      });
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
