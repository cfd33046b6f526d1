import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { SlowestFirst } from "./test/support/slowest-first.ts";

const common = {
  // Files share a worker's modules, which saves a fifth of the time. A test undoes whatever it stubs.
  isolate: false,
  // Workers make much short-lived garbage and share the cores, so they collect it seldom and on one thread.
  execArgv: [
    "--min-semi-space-size=64",
    "--max-semi-space-size=64",
    "--initial-old-space-size=512",
    "--single-threaded-gc",
    "--no-flush-bytecode",
  ],
  // They only end a test that hangs. In `.ci/run`, seven workers may share two cores.
  testTimeout: 420_000,
  hookTimeout: 420_000,
  // Many polls ask a forge, and would take the CPU from what they wait for.
  expect: { poll: { interval: 200, timeout: 60_000 } },
};

export default defineConfig({
  test: {
    // Most tests wait on a server, so there is work for more workers than a small machine has cores.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    sequence: { sequencer: SlowestFirst },
    projects: [
      {
        test: {
          ...common,
          name: "unit",
          include: ["src/**/*.test.ts", "test/**/*.test.ts"],
          exclude: ["test/e2e/**"],
        },
      },
      {
        test: {
          ...common,
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          globalSetup: "test/support/gitea/global-setup.ts",
        },
      },
    ],
  },
});
