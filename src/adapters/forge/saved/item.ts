import { z } from "zod";
import { SavedComment } from "./comments.ts";
import { Signature } from "./people.ts";
import { Flag, listOf, maybe, Text, Time } from "./values.ts";

const Label = z.preprocess(
  (label) => (typeof label === "string" ? { name: label } : label),
  z.object({ name: z.string() }),
);

/** What issues and pull requests have in common. */
export const SavedItem = Signature.extend({
  number: maybe(z.int()),
  url: Text,
  closed: Flag,
  title: Text,
  body: z.string().nullish(),
  labels: listOf(Label),
  createdAt: Time,
  updatedAt: Time,
  comments: listOf(SavedComment),
});

export function itemOf(saved: z.infer<typeof SavedItem>) {
  return {
    number: saved.number,
    url: saved.url,
    title: saved.title,
    body: saved.body === null ? "" : saved.body,
    labels: saved.labels?.map(({ name }) => name),
    createdAt: saved.createdAt,
    updatedAt: saved.updatedAt,
  };
}

export function openOrClosed(closed: boolean | undefined): "open" | "closed" | undefined {
  if (closed === undefined) return undefined;
  return closed ? "closed" : "open";
}
