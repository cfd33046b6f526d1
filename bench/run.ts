// Prints the speed and cost figures as one table. Exits with 1 if a bench fails, or on a miss that is not a known one.
// Usage: npm run bench [-- NAME…]
// Each baseline is from the same run, so compare ratios across machines. The dashboard's bench needs
// PostgreSQL.
import { availableParallelism, loadavg } from "node:os";
import { messageOf } from "../src/domain/errors.ts";
import { action } from "./action.ts";
import { conversation } from "./conversation.ts";
import { cost } from "./cost.ts";
import { dashboardPages } from "./dashboard.ts";
import { type Bench, HEADING, isMissed, rowOf } from "./figures.ts";
import { limits } from "./limits.ts";
import { memory } from "./memory.ts";
import { poll } from "./poll.ts";
import { requests } from "./requests.ts";
import { search } from "./search.ts";
import { status } from "./status.ts";
import { train } from "./train.ts";
import { webhooks } from "./webhooks.ts";

const BENCHES: Record<string, Bench> = {
  status,
  conversation,
  cost,
  action,
  requests,
  poll,
  train,
  search,
  dashboard: dashboardPages,
  memory,
  webhooks,
  limits,
};

const names = Object.keys(BENCHES);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
const unknown = chosen.find((name) => !names.includes(name));
if (unknown !== undefined) {
  console.error(`There is no bench called ${JSON.stringify(unknown)}. Use one of: ${names.join(", ")}.`);
  process.exit(2);
}

console.log(HEADING);
for (const [name, bench] of Object.entries(BENCHES).filter(([one]) => chosen.includes(one))) {
  try {
    for await (const figure of bench()) {
      console.log(rowOf(name, figure));
      if (isMissed(figure) && !figure.isKnownMiss) process.exitCode = 1;
    }
  } catch (error) {
    console.log(`| ${name} | **FAILED** | | | | |`);
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
const machine = `Node ${process.versions.node} on ${availableParallelism()} cores`;
console.log(`\n${machine}, load average ${loadavg()[1]?.toFixed(1)}, in ${Math.round(process.uptime())} s.`);
