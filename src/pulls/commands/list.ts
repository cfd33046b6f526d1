import { acknowledge } from "./acknowledge.ts";
import { apply } from "./apply.ts";
import { approve } from "./approve.ts";
import { ask } from "./ask.ts";
import type { PullCommand } from "./command.ts";
import { dismiss } from "./dismiss.ts";
import { explain } from "./explain.ts";
import { fix, stop } from "./fix.ts";
import { hold, unhold } from "./hold.ts";
import { forget, lessons, remember } from "./remember.ts";
import { retry } from "./retry.ts";
import { revert } from "./revert.ts";
import { review } from "./review.ts";

const help: PullCommand = { name: "help", help: "Show this list.", isOpenToAuthor: true, answer: helpTable };

/** In the order in which `/reeve help` shows them. */
const LIST = [
  review,
  approve,
  dismiss,
  apply,
  ask,
  explain,
  remember,
  forget,
  lessons,
  fix,
  stop,
  revert,
  hold,
  unhold,
  retry,
  acknowledge,
  help,
];

export const COMMANDS = new Map(LIST.map((command) => [command.name, command]));

/** Each command stands in a code span within a table, so that no bot, Reeve included, takes it for one. */
function helpTable(): string {
  const rows = LIST.map(({ name, usage, help, isOpenToAuthor }) => {
    const who = isOpenToAuthor ? "maintainers, the author" : "maintainers";
    return `| \`/reeve ${usage ? `${name} ${usage}` : name}\` | ${who} | ${help} |`;
  });
  return ["| Command | Who | What it does |", "|---|---|---|", ...rows].join("\n");
}
