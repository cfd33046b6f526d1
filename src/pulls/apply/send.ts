import type { RepoContext } from "../../engine/repo-context.ts";
import type { Sending } from "../../engine/writes.ts";
import { may } from "../../policy/abilities.ts";
import { count } from "../../text/words.ts";
import type { Write } from "../effects.ts";
import type { PullFacts } from "../facts.ts";
import { whyNotCommitted } from "../push/obstacles.ts";
import { patchText } from "../push/patch-text.ts";
import { type Pushed, pushEdits } from "../push/push.ts";
import type { PullRecord } from "../record.ts";
import { type Applied, editsFor } from "./edits.ts";
import { applyReply } from "./wording.ts";

type Apply = Write & { kind: "apply" };

/** The reply is only stored here. It is a write of its own, so that a fault in posting it repeats no commit. */
export function applySending(write: Apply, facts: PullFacts, repo: RepoContext): Sending<PullRecord> {
  const { policy } = facts.setup;
  // A run that was asked for other writes leaves the command to one that may push.
  const onlyShows = !may(policy, "apply") && may(policy, "comment") && !repo.wiring.abilities;
  const send = async () => {
    const made = await editsOf(write, repo);
    const pushed = made.edits.length > 0 ? await push(write, made, facts, repo, onlyShows) : undefined;
    const text = applyReply({ ...made, refusal: write.choice.refusal }, pushed, facts);
    const answers = write.commands.map(({ id }) =>
      id === write.id ? { to: id, text, isPosted: false } : { to: id, isPosted: true },
    );
    const update = (record: PullRecord) => ({
      ...record,
      answers: [
        ...record.answers,
        ...answers.filter(({ to }) => !record.answers.some((one) => one.to === to)),
      ],
    });
    if (pushed?.result === "pushed") return { outcome: "done", update } as const;
    return { outcome: "refused", detail: pushed?.why ?? "There was nothing to commit.", update } as const;
  };
  return [
    onlyShows ? "comment" : "apply",
    `apply ${count(write.choice.suggestions.length, "suggestion")}`,
    send,
  ];
}

async function editsOf({ head, choice }: Apply, { wiring, setup }: RepoContext): Promise<Applied> {
  const skipped = [...choice.skipped];
  const isBarred = (path: string) => whyNotCommitted(setup, path) !== undefined;
  // Where all are barred, the push is refused as a whole, and gives the patch.
  const hasOthers = choice.suggestions.some(({ path }) => !isBarred(path));
  const kept = [];
  for (const suggestion of choice.suggestions) {
    const { id, path, after } = suggestion;
    if ((await wiring.mask(after)) !== after) skipped.push({ id, why: "it seems to hold a secret" });
    else if (hasOthers && isBarred(path)) skipped.push({ id, why: "Reeve never commits to that file" });
    else kept.push(suggestion);
  }
  const made = await editsFor(kept, wiring.forge.files.sources(head).read);
  return { ...made, skipped: [...skipped, ...made.skipped] };
}

async function push(
  { id, head, commands }: Apply,
  { edits, applied }: Applied,
  facts: PullFacts,
  repo: RepoContext,
  onlyShows: boolean,
): Promise<Pushed> {
  const { forge, mask } = repo.wiring;
  if (onlyShows) {
    const patch = await patchText({ head, edits }, forge.files.sources(head).read, mask);
    return { result: "not-pushed", why: "This project has turned `abilities.apply` off.", patch };
  }
  const askers = [...new Set(commands.map(({ by }) => by))].join(", ");
  const message = `Apply ${count(applied.length, "review suggestion")}\n\nAsked for by ${askers}: ${applied.map((one) => one.id).join(", ")}.`;
  return pushEdits(repo, facts, { id, head, message, edits });
}
