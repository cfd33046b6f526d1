import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOW =
  /stories|contract|simulation\.|install|replicas|e2e\/action|model-servers|gitea-(merge-state|serve|change|versions)|github-(token|app)|fixes\./;

/** With no cache, Vitest takes the largest file for the slowest. Here the slowest only name their stories. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlow = ({ moduleId }: TestSpecification) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).sort((one, other) => isSlow(other) - isSlow(one));
  }
}
