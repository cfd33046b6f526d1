import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import type { ConfigOption } from "../../app/config.ts";
import type { Host } from "../../app/host.ts";
import { UsageError } from "../../domain/errors.ts";
import { explain } from "../cli/commands/explain.ts";
import { review } from "../cli/commands/review.ts";
import { status } from "../cli/commands/status.ts";
import { show } from "../cli/commands/trust/read.ts";
import { answerWith } from "./answer.ts";
import { fileInside } from "./working-folder.ts";

const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: true };

const text = (what: string) => z.string().min(1).optional().describe(what);
const flag = (what: string) => z.boolean().optional().describe(what);
const TARGET = "123, owner/repo#123 or a URL";

// Each input is strict, so no option that writes, such as `post` or `approve`, can reach a command.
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
  // Reading trust tidies the store, which on a git ref would be a write to the repository.
  const common = { config, json: true, dryRun: true };

  server.registerTool("status", STATUS, ({ target, from, perBot }) =>
    answerWith(host, async (quiet) => {
      const file = from && (await fileInside(host.cwd, from));
      return status(quiet, target, { ...common, from: file, perBot, ciInterval: 0, ciTimeout: 0 });
    }),
  );

  server.registerTool("review", REVIEW, ({ target, base, diff, diffFile, title, rulesOnly }) => {
    const command = async (quiet: Host) => {
      atMostOne({ target, base, diff, diffFile });
      const file = diffFile ? await fileInside(host.cwd, diffFile) : diff && "-";
      return review(quiet, target, { ...common, base, diff: file, title, rulesOnly });
    };
    return answerWith(host, command, diff);
  });

  server.registerTool("explain", EXPLAIN, ({ target }) =>
    answerWith(host, (quiet) => explain(quiet, target, common)),
  );

  server.registerTool("trust", TRUST, ({ login, repo }) =>
    answerWith(host, (quiet) => show(quiet, login, { ...common, repo })),
  );
}

function atMostOne(inputs: Record<string, string | undefined>): void {
  const given = Object.keys(inputs).filter((name) => inputs[name] !== undefined);
  if (given.length <= 1) return;
  throw new UsageError({
    place: given.join(", "),
    problem: "these cannot go together",
    cure: "Give one of them.",
  });
}
