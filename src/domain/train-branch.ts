export const TRAIN_PREFIX = "reeve/train-";

/** `attempt` is 12 hex digits, never used twice, so that nothing has to be forced, and no old result is taken for a new one. */
export const trainBranch = (attempt: string) => `${TRAIN_PREFIX}${attempt}`;

/** Also what a build that was cut off has left behind. */
export const isTrainBranch = (branch: string) => /^reeve\/train-[0-9a-f]{12}/.test(branch);
