// What a train says in a comment of its own, because an edit of Reeve's comment notifies nobody.
import { type PullSign, pullRef } from "../../domain/pull-sign.ts";
import { codeSpan } from "../../text/markdown-safe.ts";
import { shortCommit } from "../../text/words.ts";
import { holdList } from "../hold-list.ts";
import { whyAside } from "./place.ts";
import type { Aside, Line, Train } from "./record.ts";

type Notice = Line["notice"];

const topicOf = ({ branch }: Train) => `train ${branch.slice(-12)}`;

export function failedNotice(train: Train, aside: Aside, target: string, url: string): Notice {
  const text = `### This pull request was taken off the merge train\n\n${holdList([whyAside(aside, target)], { url }, 1)}`;
  return { number: aside.number, topic: topicOf(train), text };
}

/** Goes on the last pull request that merged. Undefined if none has. */
export function cutShortNotice(
  train: Train,
  target: string,
  why: string,
  sign: PullSign | undefined,
): Notice {
  const last = train.cars[(train.landed ?? 0) - 1];
  if (!last) return undefined;
  const rest = train.cars.slice(train.landed).map(({ number }) => pullRef(number, sign));
  const text = [
    "### The merge train stopped after this pull request",
    `${why} CI passed this change only together with ${rest.join(", ")}, so ${codeSpan(target)} is untested as it stands. What is still ready is tested on it anew.`,
  ].join("\n\n");
  return { number: last.number, topic: topicOf(train), text };
}

export function mismatchNotice(
  train: Train,
  number: number,
  target: string,
  trees: [string, string],
): Notice {
  const [tested, landed] = trees.map(shortCommit);
  const text = [
    `### Reeve has stopped merging into ${codeSpan(target)}`,
    `This merge should have given the tree ${tested}, as it did in the train that CI passed, but gave ${landed}. So ${codeSpan(target)} is untested, and the merge may have lost or added changes.`,
    `A maintainer should check what it changed, and then comment \`/reeve acknowledge\` on an open pull request into ${codeSpan(target)}.`,
  ].join("\n\n");
  return { number, topic: topicOf(train), text };
}
