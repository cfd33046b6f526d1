import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { SlowestFirst } from "./test/support/slowest-first.ts";

const common = {
  // Files share a worker's modules, which saves a fifth of the time. A test undoes whatever it stubs.
  isolate: false,
  // Requests make short-lived garbage, which a larger young heap collects less often.
  execArgv: ["--max-semi-space-size=64"],
  testTimeout: 180_000,
  hookTimeout: 180_000,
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
