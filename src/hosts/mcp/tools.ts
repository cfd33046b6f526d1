import { Readable } from "node:stream";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import type { ConfigOption } from "../../app/config.ts";
import { explain } from "../../app/explain.ts";
import type { Host } from "../../app/host.ts";
import { atMostOne } from "../../app/input.ts";
import { reviewTarget } from "../../app/review/target.ts";
import { statusOfOne } from "../../app/status/live.ts";
import { statusOfFile } from "../../app/status/reporter.ts";
import { showTrust } from "../../app/trust/scores.ts";
import { explanationJson } from "../../app/views/explanation.ts";
import { reviewJson } from "../../app/views/review.ts";
import { statusJson } from "../../app/views/status/json.ts";
import { answerWith } from "./answer.ts";
import { fileInside } from "./working-folder.ts";

const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: true };

const text = (what: string) => z.string().min(1).optional().describe(what);
const flag = (what: string) => z.boolean().optional().describe(what);
const TARGET = "123, owner/repo#123 or a URL. On GitLab, group/name!123 is a merge request and #123 an issue";

// Each input is strict, so that an option that would write, such as `post`, is refused and not just ignored.
const STATUS = {
  title: "What blocks a pull request",
  description:
    "Says whether a pull request is ready, and lists its blockers, worst first: conflicts, checks, reviews, comments and threads.",
  inputSchema: z.strictObject({
    target: text(`${TARGET}. Default: the current branch's pull request.`),
    from: text("Instead of a target: a file in the working folder with saved `gh pr view --json` output."),
    perBot: flag("Count each bot's newest comment, not only the newest of all."),
  }),
  annotations,
};

const REVIEW = {
  title: "Review a change",
  description:
    "Reviews the working branch (uncommitted work too), a diff or a pull request, and gives a decision with findings. Posts nothing. Unless rulesOnly is set, it spends tokens of the user's model.",
  inputSchema: z.strictObject({
    target: text(`A pull request: ${TARGET}. Default: the working branch.`),
    base: text("The branch or commit to compare the working branch with."),
    diff: text("The text of a unified diff."),
    diffFile: text("A file in the working folder that holds a diff."),
    title: text("The title that the change goes by."),
    rulesOnly: flag("Ask no model."),
  }),
  annotations,
};

const EXPLAIN = {
  title: "Why Reeve decided so",
  description:
    "Gives Reeve's decisions on a pull request or an issue with their reasons, and the merge gate.",
  inputSchema: z.strictObject({ target: text(`${TARGET}. Default: the current branch's pull request.`) }),
  annotations,
};

const TRUST = {
  title: "A contributor's trust",
  description: "Gives a contributor's score from 0 to 100, their tier, and the steps that led there.",
  inputSchema: z.strictObject({
    login: z.string().min(1).describe("As the forge shows it."),
    repo: text("OWNER/NAME. Default: this checkout's repository."),
  }),
  annotations,
};

export function offerTools(server: McpServer, host: Host, { config }: ConfigOption): void {
  server.registerTool("status", STATUS, ({ target, from, perBot }) =>
    answerWith(host, async () => {
      const report = from
        ? await statusOfFile(host, await fileInside(host.cwd, from), target, { config, perBot })
        : (await statusOfOne(host, target, { config, perBot })).report;
      return { json: statusJson(report) };
    }),
  );

  server.registerTool("review", REVIEW, ({ target, base, diff, diffFile, title, rulesOnly }) =>
    answerWith(host, async () => {
      atMostOne({ target, base, diff, diffFile });
      const file = diffFile ? await fileInside(host.cwd, diffFile) : diff && "-";
      // The process's own standard input carries the protocol.
      const piped = { ...host, stdin: () => Readable.from([Buffer.from(diff ?? "")]) };
      const reviewed = await reviewTarget(piped, target, { config, base, diff: file, title, rulesOnly });
      return { json: reviewJson(reviewed.verdict, reviewed.notSent), isError: reviewed.isUnfinished };
    }),
  );

  server.registerTool("explain", EXPLAIN, ({ target }) =>
    answerWith(host, async () => ({ json: explanationJson(await explain(host, target, { config })) })),
  );

  server.registerTool("trust", TRUST, ({ login, repo }) =>
    answerWith(host, async () => ({ json: await showTrust(host, login, { config, repo }) })),
  );
}
