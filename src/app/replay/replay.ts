import { modelsFromEnv } from "../../adapters/model/from-env.ts";
import type { Models } from "../../adapters/model/port.ts";
import { NO_USAGE } from "../../domain/review.ts";
import type { Replayable, ReplayItem } from "../../replay/item.ts";
import { CappedReviewer, Estimator, type Reviewer } from "../../replay/reviewer.ts";
import { tally } from "../../replay/tally.ts";
import type { Host } from "../host.ts";
import { maskFor, progress } from "../output.ts";
import { estimateText, labelOf, type Report } from "../views/replay.ts";
import { HOW_TO_ADD_A_MODEL } from "../views/review.ts";
import { counter, type Opened, type SourceOptions, withReplayable } from "./source.ts";

type Options = SourceOptions & {
  rulesOnly?: boolean;
  maxDollars?: number;
  /** Asked once the cost has been estimated, and before anything is spent. */
  maySpend(): Promise<boolean>;
};

const RULES_ALONE = "No model was asked. The rules alone never approve, so only what they hold is compared.";

/** Tries the policy on changes that have ended. Undefined if the user would rather not pay. */
export async function replay(host: Host, repository: string | undefined, options: Options) {
  const models = options.shadow || options.rulesOnly ? undefined : modelsFromEnv(host.env);
  if (!models && !options.shadow)
    progress(host, options.rulesOnly ? RULES_ALONE : `${RULES_ALONE} ${HOW_TO_ADD_A_MODEL}`);
  return withReplayable(host, { repository, options, models }, (opened) =>
    reportOn(host, opened, models, options),
  );
}

async function reportOn(host: Host, opened: Opened, models: Models | undefined, options: Options) {
  const { history, source, subject } = opened;
  const estimator = new Estimator(models);
  const checked = counter(host, "Checked");
  let items = await played(history, estimator, (_, done) => checked(done, history.size));
  const { estimate } = estimator;
  let capped: CappedReviewer | undefined;
  const maxDollars = options.maxDollars ?? history.dollarsPerDay ?? 0;
  if (models) progress(host, estimateText(estimate, models.main, maxDollars));
  if (models && estimate.reviews > 0) {
    if (!(await options.maySpend())) return undefined;
    capped = new CappedReviewer(models, maxDollars);
    items = await played(history, capped, (item, done) =>
      progress(host, `[${done}/${history.size}] ${labelOf(item)} ${item.decision}`),
    );
  }

  const faults = items.flatMap((item) => (item.fault ? `${labelOf(item)}: ${item.fault}` : []));
  const notes = [
    ...(models || source === "shadow" ? [] : [RULES_ALONE]),
    ...history.notes,
    ...(capped?.halt ? [`${capped.halt} Run it again to go on: finished reviews are kept.`] : []),
    ...(faults.length > 0 ? [`${faults.length} could not be finished. The first is ${faults[0]}`] : []),
  ];
  return {
    source,
    subject,
    model: models?.main.name ?? null,
    complete: !history.hasGaps && !capped?.halt && faults.length === 0,
    notes: await Promise.all(notes.map(maskFor(host))),
    spent: capped?.spent ?? NO_USAGE,
    summary: tally(items, history.ownConditions),
    items,
  } satisfies Report;
}

async function played(
  history: Replayable,
  reviewer: Reviewer,
  onItem: (item: ReplayItem, done: number) => void,
) {
  const items: ReplayItem[] = [];
  for await (const item of history.play(reviewer)) onItem(item, items.push(item));
  return items;
}
