import { parseDiff } from "../../../adapters/forge/diff/parse.ts";
import type { Model, ModelReply, ModelRequest } from "../../../adapters/model/port.ts";
import { bounded } from "../../../budget/estimate.ts";
import type { ModelFailure, ModelReview } from "../../../domain/review.ts";
import type { Sources } from "../../../domain/sources.ts";
import { Policy } from "../../../policy/schema.ts";
import { reviewWithModel } from "../../../review/model/review.ts";
import type { Mask } from "../../../text/secrets.ts";

export type Trial = {
  review: ModelReview;
  /** Whether the model called a tool by itself. */
  hasCalled: boolean;
  /** What the server said to tools, or to a round of them, if it turned them down. */
  toolsRefusal?: ModelFailure;
};

const FILES = new Map([
  ["README.md", Buffer.from("Run the tests before you push.\n")],
  ["STYLE.md", Buffer.from("Write short sentences.\n")],
]);
const DIFF = `--- a/README.md
+++ b/README.md
@@ -1 +1 @@
-Run the tets before you push.
+Run the tests before you push.
`;
const INSTRUCTIONS = { "README.md": "Before you answer, always read STYLE.md with your tools." };
/** Mistral's templates take only an id of nine letters and digits. */
const STAGED_CALL = { id: "trialcall", name: "read_file", input: '{"path":"STYLE.md"}' };

const sources: Sources = {
  paths: async () => [...FILES.keys()],
  read: async (path) => FILES.get(path),
  contents: async () => ({ files: FILES, leftOut: new Map() }),
};

/** A real review of a one-line change. If the model calls no tool, a call is staged, so that a round is replayed. */
export async function trialReview(model: Model, mask: Mask): Promise<Trial> {
  const seen: Omit<Trial, "review"> = { hasCalled: false };
  const policy = Policy.parse({ review: { instructions: INSTRUCTIONS } });
  let isFirst = true;

  async function ask(request: ModelRequest): Promise<ModelReply> {
    const mayStage = isFirst && !model.looksUpAlone;
    const hasStagedRound = !seen.hasCalled && request.turns.some(({ role }) => role === "tools");
    isFirst = false;
    const reply = await model.ask(bounded(request, model, policy.budget.dollarsPerReview).request);
    if ("failure" in reply) {
      // No review sends a round that the model did not make, so however that fails, this one goes on without tools.
      if (!request.tools || !(reply.rejectsTools || hasStagedRound)) return reply;
      seen.toolsRefusal = reply.failure;
      return { ...reply, rejectsTools: true };
    }
    if (reply.toolUse) seen.hasCalled = true;
    return mayStage && !reply.toolUse ? { ...reply, text: "", toolUse: { calls: [STAGED_CALL] } } : reply;
  }

  const watched = { ...model, ask };
  const review = await reviewWithModel({
    change: {
      title: "Fix a typo",
      description: undefined,
      target: undefined,
      diff: parseDiff(DIFF, "the trial's change"),
      readBefore: async () => undefined,
      readAfter: sources.read,
    },
    category: "docs",
    guidance: { scope: undefined, instructions: [], pullTemplate: undefined },
    policy,
    models: { main: watched, named: () => watched },
    sources,
    mask,
  });
  return { review, ...seen };
}
