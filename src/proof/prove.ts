import type { Model } from "../adapters/model/port.ts";
import type { Sandbox, Unpack } from "../adapters/sandbox/port.ts";
import type { Change } from "../domain/change.ts";
import { pathsOf } from "../domain/diff.ts";
import { messageOf } from "../domain/errors.ts";
import type { Proof, Reproduction, TestCheck } from "../domain/proof.ts";
import { addUsage } from "../domain/review.ts";
import type { Sources } from "../domain/sources.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { Mask } from "../text/secrets.ts";
import { clip, count } from "../text/words.ts";
import { checkTests, newTestsIn } from "./fix-tests.ts";
import { endOfOutput, keptOutput } from "./output.ts";
import { NO_PROOF, nextPiece, type Piece, withUnfinished } from "./pieces.ts";
import { reproduce } from "./reproduce.ts";
import { timedRunner, Unfinished } from "./runs.ts";
import { decidesTestRun } from "./test-files.ts";
import { undoing, withOneCopy } from "./trees.ts";

const MAX = { testFiles: 5, namedFiles: 20, path: 300, why: 600 };

export type ProofRequest = {
  change: Change;
  /** Both give the head. */
  sources: Sources;
  unpack: Unpack;
  sandbox: Sandbox;
  /** Already held to a budget. */
  model: Model | undefined;
  mask: Mask;
  now: () => Date;
  /** What was reproduced on an earlier head. */
  earlier?: Reproduction[];
};

/** Every piece in turn, for a review that is not stored. */
export async function proveAll(verdict: Verdict, request: ProofRequest): Promise<Proof> {
  for (let proof = NO_PROOF; ; ) {
    const piece = nextPiece(verdict, proof, request.model !== undefined);
    if (!piece) return proof;
    proof = await provePiece(piece, proof, request);
  }
}

/** Gives the proof with this piece added. Never rejects: whatever goes wrong here must not cost the review. */
export async function provePiece(piece: Piece, proof: Proof, request: ProofRequest): Promise<Proof> {
  const { change, sandbox, mask, now } = request;
  const { diff } = change;
  const { takesFiles } = sandbox;
  const paths = newTestsIn(diff);
  if (piece.of === "tests" && paths.length === 0) return { ...proof, tests: [] };

  let { usage } = proof;
  const metered = (model: Model): Model => ({
    ...model,
    async ask(asked) {
      const reply = await model.ask(asked);
      usage = addUsage(usage, reply.usage);
      return reply;
    },
  });
  const kept = async <Told extends { output?: string | undefined }>({ output, ...told }: Told) => ({
    ...told,
    ...(output && { output: await keptOutput(output, mask) }),
  });
  const shown = (names: string[]) =>
    Promise.all(names.slice(0, MAX.namedFiles).map(async (path) => clip(await mask(path), MAX.path)));
  const checks: TestCheck[] = [];

  async function work(unpack: Unpack): Promise<Proof> {
    const bench = {
      ...request,
      run: timedRunner(sandbox, unpack, now),
      undo: await undoing(change),
      diff,
      takesFiles,
    };
    if (piece.of === "finding") {
      if (!request.model) throw new Error("a test was planned with no model");
      const known = request.earlier?.find(({ id }) => id === piece.finding.id)?.test;
      const reproduction = await reproduce(piece.finding, known, { ...bench, model: metered(request.model) });
      return { ...proof, findings: [...proof.findings, await kept(reproduction)] };
    }
    for (const group of takesFiles ? paths.slice(0, MAX.testFiles).map((path) => [path]) : [paths])
      checks.push({ ...(await kept(await checkTests(group, bench))), paths: await shown(group) });
    const more = takesFiles ? paths.length - MAX.testFiles : 0;
    if (more > 0)
      checks.push({
        paths: [],
        result: "inconclusive",
        why: `Reeve left out ${count(more, "more test file")}.`,
      });
    return { ...proof, tests: checks };
  }

  const result = await withOneCopy(request.unpack, work).catch(async (error: unknown): Promise<Proof> => {
    const ended =
      error instanceof Unfinished
        ? error
        : new Unfinished("The tests could not be set up.", messageOf(error));
    const unfinished = withUnfinished(proof, piece, clip(await mask(ended.message), MAX.why));
    return {
      ...unfinished,
      ...(unfinished.tests && { tests: [...checks, ...unfinished.tests] }),
      ...(ended.said !== undefined && { fault: await endOfOutput(ended.said, MAX.why, mask) }),
    };
  });
  return {
    ...result,
    usage,
    ...(diff.files.flatMap(pathsOf).some(decidesTestRun) && { changesTestRun: true }),
  };
}
