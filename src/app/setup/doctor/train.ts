import type { Inspection } from "../../../adapters/forge/inspection.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import type { Policy } from "../../../policy/schema.ts";
import { MUST_BE_UP_TO_DATE, whyClosed, whyNoTrains } from "../../../pulls/train/availability.ts";
import { lineOf, trainsRecord } from "../../../pulls/train/record.ts";
import type { Host } from "../../host.ts";
import { withStores } from "../../stores.ts";
import type { Notes } from "./checklist.ts";

type Setting = { host: Host; forge: Forge; inspection: Inspection; policy: Policy };

/** Says for each target whether `merge.train` has any effect there, and if not, why. */
export async function checkTrain(notes: Notes, setting: Setting, targets: string[]): Promise<void> {
  const { host, forge, inspection, policy } = setting;
  const never = whyNoTrains(policy, forge);
  if (never) {
    const cure =
      "Run Reeve as an App or with a personal token, on a repository with CI, or remove `merge.train`.";
    return notes.warning(`Pull requests go one at a time. ${never}`, cure);
  }
  const { value: record } = await withStores(host, { dryRun: true }, async (storeOf) =>
    trainsRecord({ store: await storeOf(forge), forge }).load(),
  );
  for (const branch of targets) {
    const line = lineOf(record, branch);
    const alone = `Pull requests into ${branch} go one at a time.`;
    const closed = whyClosed(line, policy, host.now());
    const { hasQueue, isStrict } = await inspection.requirements(branch);
    if (line.halt) {
      const message = `Nothing merges into ${branch}: the merge of pull request ${line.halt.number} did not give the tested tree.`;
      notes.fault(
        message,
        `Check that merge, and comment \`/reeve acknowledge\` on an open pull request into ${branch}.`,
      );
    } else if (hasQueue || (await inspection.actions?.mergeRules(branch))?.hasQueue) {
      notes.ok(`${branch} has the forge's own merge queue, which Reeve uses instead of a train.`);
    } else if (isStrict) {
      notes.warning(`${alone} ${MUST_BE_UP_TO_DATE}`, "Switch that rule off. A train tests the same thing.");
    } else if (closed) {
      notes.warning(
        `${alone} ${closed}`,
        "Mend that. Reeve tries again after a day, or once `merge.train` is changed.",
      );
    } else {
      notes.ok(`Pull requests into ${branch} go by train. CI has to run on pushes to reeve/train-*.`);
    }
  }
}
