import { access, constants, open, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { modelsFromEnv } from "../../adapters/model/from-env.ts";
import type { Models } from "../../adapters/model/port.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { maskFor, painter, printJson, printLines, progress } from "../output.ts";
import { HOW_TO_ADD_A_MODEL } from "../views/review.ts";
import { messageOf, UsageError } from "../../domain/errors.ts";
import { NO_USAGE } from "../../domain/review.ts";
import type { ReplayItem } from "../../replay/item.ts";
import type { Replayable } from "../../replay/replayable.ts";
import { Purse, Rehearsal, type Reviewer } from "../../replay/reviewer.ts";
import { tally } from "../../replay/tally.ts";
import { replayText } from "../../hosts/cli/render/replay/text.ts";
import { estimateText, labelOf, type Report } from "../views/replay.ts";
import { counter, type Opened, type SourceOptions, withReplayable } from "./source.ts";

type Options = SourceOptions & {
  rulesOnly?: boolean;
  maxDollars?: number;
  yes?: boolean;
  html?: string;
  json?: boolean;
};

const RULES_ALONE = "No model was asked. The rules alone never approve, so only what they hold is compared.";

export async function replay(
  host: Host,
  repository: string | undefined,
  options: Options,
): Promise<ExitCode> {
  const models = options.shadow || options.rulesOnly ? undefined : modelsFromEnv(host.env);
  const page = options.html === undefined ? undefined : resolve(host.cwd, options.html);
  if (page) await checkWritable(page).catch(unwritable(page));
  if (!models && !options.shadow)
    progress(host, options.rulesOnly ? RULES_ALONE : `${RULES_ALONE} ${HOW_TO_ADD_A_MODEL}`);

  const report = await withReplayable(host, { repository, options, models }, (opened) =>
    reportOn(host, opened, models, options),
  );
  if (!report) {
    progress(host, "Nothing was spent.");
    return EXIT.clear;
  }
  if (options.json) printJson(host, report);
  else printLines(host, replayText(report, painter(host)));
  if (page) {
    const { replayPage } = await import("../../hosts/cli/render/replay/page.ts");
    await writeFile(page, await replayPage(report)).catch(unwritable(page));
    progress(host, `Wrote ${page}`);
  }
  return report.complete ? EXIT.clear : EXIT.unfinished;
}

/** Before anything is spent, and without touching a page that is there. */
async function checkWritable(page: string): Promise<void> {
  try {
    await (await open(page, "r+")).close();
  } catch (error) {
    if (!(error instanceof Error && "code" in error && error.code === "ENOENT")) throw error;
    await access(dirname(page), constants.W_OK);
  }
}

const unwritable = (place: string) => (error: unknown) => {
  const problem = `it cannot be written (${messageOf(error)})`;
  throw new UsageError({ place, problem, cure: "Give --html a file in a folder that you can write to." });
};

/** Undefined if the user would rather not pay. */
async function reportOn(host: Host, opened: Opened, models: Models | undefined, options: Options) {
  const { history, source, subject } = opened;
  const rehearsal = new Rehearsal(models);
  const checked = counter(host, "Checked");
  let items = await played(history, rehearsal, (_, done) => checked(done, history.size));
  const { estimate } = rehearsal;
  let purse: Purse | undefined;
  const maxDollars = options.maxDollars ?? history.dollarsPerDay ?? 0;
  if (models) progress(host, estimateText(estimate, models.main, maxDollars));
  if (models && estimate.reviews > 0) {
    if (!options.yes && !(await mayGoOn(host))) return undefined;
    purse = new Purse(models, maxDollars);
    items = await played(history, purse, (item, done) =>
      progress(host, `[${done}/${history.size}] ${labelOf(item)} ${item.decision}`),
    );
  }

  const faults = items.flatMap((item) => (item.fault ? `${labelOf(item)}: ${item.fault}` : []));
  const notes = [
    ...(models || source === "shadow" ? [] : [RULES_ALONE]),
    ...history.notes,
    ...(purse?.halt ? [`${purse.halt} Run it again to go on: finished reviews are kept.`] : []),
    ...(faults.length > 0 ? [`${faults.length} could not be finished. The first is ${faults[0]}`] : []),
  ];
  return {
    source,
    subject,
    model: models?.main.name ?? null,
    complete: !history.hasGaps && !purse?.halt && faults.length === 0,
    notes: await Promise.all(notes.map(maskFor(host))),
    spent: purse?.spent ?? NO_USAGE,
    summary: tally(items),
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

/** With no terminal there is nobody to ask. */
async function mayGoOn(host: Host): Promise<boolean> {
  const input = host.stdin();
  if (!input.isTTY || !host.stderr.isTTY) return true;
  host.stderr.write("Go on? [y/N] ");
  for await (const line of input) return /^y(es)?$/i.test(Buffer.from(line).toString().trim());
  return false;
}
