import { z } from "zod";

const labelName = (fallback: string, what: string) =>
  z.string().min(1).max(50).default(fallback).describe(what);

const StateLabels = z
  .strictObject({
    processing: labelName("processing", "On an issue while Reeve writes a reply."),
    awaitingResponse: labelName("awaiting-response", "On an issue while Reeve waits for its creator."),
    completed: labelName("completed", "On an issue whose conversation has ended."),
    handOver: labelName("needs-maintainer", "Added when Reeve hands an issue over to a person."),
  })
  .refine((labels) => new Set(Object.values(labels).map((name) => name.toLowerCase())).size === 4, {
    error: "each label needs a name of its own",
  });

export const Issues = z.strictObject({
  enabled: z.boolean().default(true).describe("Triage and answer issues."),
  onlyLabels: z
    .array(z.string().min(1))
    .default([])
    .describe("Take up only issues with one of these labels. Empty means all, and `!` makes an exception."),
  closeOnCompletion: z
    .boolean()
    .default(false)
    .describe("Close an issue when its creator says that it is settled. It takes the `close` ability."),
  labels: StateLabels.prefault({}),
});

export const CommentHandling = z.strictObject({
  enabled: z.boolean().default(true).describe("Hold a conversation. Off, the first reply completes it."),
  completionKeywords: z
    .array(z.string().trim().min(1).max(100))
    .default(["thank you", "thanks", "done", "complete", "finished"])
    .describe("A comment that is only one of these, with pleasantries, settles the conversation."),
  maxCommentCount: z
    .int()
    .min(1)
    .default(10)
    .describe(
      "Replies on one issue, the first included. When the creator writes again after them, a person takes over. Other people get at most half of them.",
    ),
  timeoutHours: z
    .number()
    .positive()
    .max(100_000)
    .default(24)
    .describe("Silence after Reeve's last reply that completes the conversation."),
});
