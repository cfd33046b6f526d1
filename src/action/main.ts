import { processHost } from "../cli/process-host.ts";
import { runAction } from "./run.ts";

process.exitCode = await runAction(processHost());
