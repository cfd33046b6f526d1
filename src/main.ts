#!/usr/bin/env node
import { processHost } from "./app/process-host.ts";
import { runCli } from "./hosts/cli/program.ts";

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// No host imports another, so the two that a command starts are handed in from here.
process.exitCode = await runCli(process.argv.slice(2), processHost(), {
  server: () => import("./hosts/server/serve.ts"),
  mcp: () => import("./hosts/mcp/server.ts"),
});
