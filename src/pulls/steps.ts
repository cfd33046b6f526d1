import type { Change } from "../domain/change.ts";
import type { Note, Result } from "../engine/loop.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { answerQuestion } from "./ask-step.ts";
import { withCommands } from "./commands/history.ts";
import { COMMANDS } from "./commands/list.ts";
import { readComments } from "./comment-step.ts";
import type { Effect, Step } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { inspect } from "./inspect-step.ts";
import { recordOutcome } from "./outcome.ts";
import type { CommandEntry, PullRecord } from "./record.ts";
import { review } from "./review-step.ts";
import { afterMerge } from "./send.ts";

export type Tools = Wiring & { change: () => Promise<Change> };

export async function takeStep(
  step: Effect & Step,
  facts: PullFacts,
  tools: Tools,
): Promise<Result<PullRecord>> {
  switch (step.kind) {
    case "note-commands":
      for (const { name, refusal } of step.commands)
        if (!refusal) await COMMANDS.get(name)?.onAccepted?.(tools);
      return {
        update: (record) => ({ ...withCommands(record, step.commands), ...step.fields }),
        notes: step.commands.map(commandNote),
      };
    case "note":
      return { update: (record) => ({ ...record, ...step.fields }), notes: [] };
    case "inspect":
      return inspect(facts, tools);
    case "review":
      return review(step.inspection, facts, tools);
    case "read-comments":
      return readComments(step.statements, facts, tools);
    case "outcome": {
      const { update, notes } = await recordOutcome(step, facts, tools);
      return {
        update: (record) => ({ ...update(record), reopenings: facts.snapshot.reopenedBy.length }),
        notes,
      };
    }
    case "merge-result": {
      const { update = (record) => record, ...ending } = await afterMerge(step.result, step.pending, tools);
      const intent = facts.record.log.findLast(({ key }) => key.startsWith("merge:"));
      const { key = "merge:", action = "merge", reason = step.reason } = intent ?? {};
      return {
        update: (record) => ({ ...update(record), pendingMerge: undefined }),
        notes: [{ key, action, reason, ...ending }],
      };
    }
    case "ask":
      return answerQuestion(step.command, facts, tools);
  }
}

function commandNote({ id, name, argument, by, refusal }: CommandEntry): Note {
  return {
    key: `command:${id}`,
    action: `/reeve ${name === "dismiss" && argument ? `dismiss ${argument}` : name} from ${by}`,
    reason: refusal ? `Not taken: ${refusal}.` : "They have the right to give it.",
    outcome: refusal ? "refused" : "done",
  };
}
