import { blockText } from "../../text/markdown-safe.ts";
import { clip } from "../../text/words.ts";
import type { PullCommand } from "./command.ts";

const MAX_QUESTION = 2_000;

export const ask: PullCommand = {
  name: "ask",
  usage: "QUESTION",
  takesText: true,
  help: "Ask the model about this change.",
  refusal: ({ argument }) => (argument ? undefined : "it asks nothing"),
  stored: ({ comment }) => ({ argument: clip(comment.body, MAX_QUESTION), findings: [] }),
  answer({ id }, { record, isPolicyBroken, hasModel }) {
    const written = record.answers.find(({ to }) => to === id)?.text;
    if (written !== undefined) return blockText(written, 12_000);
    if (isPolicyBroken) return "Reeve asks no model while the policy is broken.";
    return hasModel ? undefined : "No model is set up, so Reeve cannot answer questions.";
  },
};
