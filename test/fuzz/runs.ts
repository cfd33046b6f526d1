const { FUZZ_RUNS, FUZZ_SEED } = process.env;

/** fast-check's settings: `usual` runs from a fixed seed, unless FUZZ_RUNS or FUZZ_SEED say otherwise. */
export function runs(usual: number): { numRuns: number; seed: number } {
  return {
    numRuns: wholeNumber("FUZZ_RUNS", FUZZ_RUNS, usual),
    seed: wholeNumber("FUZZ_SEED", FUZZ_SEED, 1),
  };
}

function wholeNumber(name: string, text: string | undefined, otherwise: number): number {
  if (!text) return otherwise;
  // A count that is no number would run nothing, and pass.
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${name} must be a whole number above 0, not "${text}"`);
  return Number(text);
}
