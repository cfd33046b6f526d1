import { expect, test } from "vitest";
import { Telemetry } from "./telemetry.ts";

test("while the queue is down its depth is left out, and the other metrics are still served", async () => {
  const telemetry = new Telemetry({ env: {}, stdout: { write() {} } });
  const depths = [{ ready: 3, delayed: 1 }];
  telemetry.watch({ depth: async () => depths.pop() ?? Promise.reject(new Error("down")) }, () => 2);
  expect(await telemetry.registry.metrics()).toContain('reeve_queue_jobs{state="ready"} 3');
  const during = await telemetry.registry.metrics();
  expect(during).toContain("reeve_repositories 2");
  expect(during).not.toContain("reeve_queue_jobs{");
});
