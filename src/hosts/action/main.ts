import { processHost } from "../../app/process-host.ts";
import { runAction } from "./run.ts";

process.exitCode = await runAction(processHost());
