import { answerMarker } from "../../comments/addressing.ts";
import type { Written } from "../../engine/loop.ts";
import type { Wiring } from "../../engine/repo-context.ts";
import type { Write } from "../effects.ts";
import type { PullRecord } from "../record.ts";
import { quoteOf } from "./wording.ts";

/** Into the thread where the forge can do that, and otherwise into the conversation, with a quote and a link. */
export async function sendReply(
  { to, thread, text, isNext }: Write & { kind: "reply" },
  number: number,
  { forge, mask }: Wiring,
): Promise<Written<PullRecord>> {
  const body = `${answerMarker(to.id)}\n${text}`;
  const standalone = `${answerMarker(to.id)}\n${quoteOf(to, await mask(to.body), thread)}\n\n${text}`;
  const outcome = thread && (await forge.threads?.reply?.(number, thread, { body, standalone }));
  if (!outcome?.done)
    await forge.comments.create({ kind: "pull", number }, isNext && !thread ? body : standalone);
  return {
    outcome: "done",
    update: ({ discussion, ...record }) => ({
      ...record,
      discussion: discussion && {
        ...discussion,
        exchanges: discussion.exchanges.map((one) => (one.to === to.id ? { ...one, text: undefined } : one)),
      },
    }),
  };
}
