import type { Paint } from "../../../app/output.ts";
import type { Stats } from "../../../app/stats.ts";
import type { Spend } from "../../../budget/spend.ts";
import { count, dollarsText } from "../../../text/words.ts";
import { type Cli, print } from "../cli.ts";

export function defineStats({ program, host }: Cli): void {
  program
    .command("stats")
    .description("show how conversations ended, how fast replies came, and what the model cost")
    .argument("[repository]", "OWNER/NAME (default: every repository in the store)")
    .option("--json", "print JSON")
    .action(async (repository, options) => {
      const { stats } = await import("../../../app/stats.ts");
      const repositories = await stats(host, repository);
      print(host, options, { repositories }, (paint) =>
        repositories.length === 0
          ? ["Reeve has not run on any repository with this store."]
          : repositories.flatMap((one) => statsText(one, paint)),
      );
    });
}

const percent = (share: number | null) => (share === null ? "none has ended" : `${Math.round(share * 100)}%`);

function statsText(
  { host, repository, conversations, completionRate, settledRate, replies, spend }: Stats,
  paint: Paint,
): string[] {
  const endings = Object.entries(conversations.ended).flatMap(([ending, amount]) =>
    amount > 0 ? `${amount} ${ending.replace("-", " ")}` : [],
  );
  const times =
    replies.count === 0 ? "" : `, median ${replies.medianSeconds} s, 9 in 10 within ${replies.p90Seconds} s`;
  return [
    `${paint(repository, "bold")} ${paint(host, "dim")}`,
    `  Conversations    ${[`${conversations.open} open`, ...endings].join(", ")}`,
    `  Completion rate  ${percent(completionRate)}${settledRate === null ? "" : ` with no maintainer; ${percent(settledRate)} called settled by the creator`}`,
    `  Reply time       ${count(replies.count, "reply", "replies")}${times}`,
    `  Cost of issues   ${costText(spend.map(({ issue }) => issue))}`,
    `  Cost of reviews  ${costText(spend.map(({ review }) => review))}`,
    `  Cost of fixes    ${costText(spend.map(({ fix }) => fix))}`,
  ];
}

function costText(days: Spend[]): string {
  const total = (field: keyof Spend) => days.reduce((sum, day) => sum + day[field], 0);
  const unpriced =
    total("unpricedCalls") > 0
      ? `, not counting ${count(total("unpricedCalls"), "call")} with no known price`
      : "";
  return `${count(total("calls"), "call")}, ${count(total("inputTokens") + total("outputTokens"), "token")}, ${dollarsText(total("dollars"))}${unpriced}`;
}
