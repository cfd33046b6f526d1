import { createContext, Script } from "node:vm";

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/** Gives undefined if the work throws or has to be stopped. A script's timeout stops WebAssembly too. */
export function withinTime<Result>(ms: number, work: () => Result): Result | undefined {
  runner ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = runner;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: Math.max(1, Math.ceil(ms)) });
  } catch {
    return undefined;
  } finally {
    context.work = undefined;
  }
}
