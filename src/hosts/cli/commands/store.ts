import { type Cli, plain, print } from "../cli.ts";

export function defineStore({ program, host }: Cli): void {
  const store = program.command("store").description("back up, restore, move or prune Reeve's state");
  store
    .command("copy")
    .description("copy every document from one store to another, and check the copy")
    .argument("<from>", "a file's path, postgres://USER@HOST/DATABASE or git-ref")
    .argument("<to>", "the same; it is created if it is missing")
    .option("--force", "overwrite the target's documents that differ, and remove those that the source lacks")
    .option("--repo <owner/name>", "the repository that git-ref means; by default, this checkout's")
    .option("--json", "print JSON")
    .action(async (from, to, options) => {
      const { storeCopy } = await import("../../../app/store-copy.ts");
      const copied = await storeCopy(host, from, to, options);
      const checked = `Documents: ${copied.documents}, all read back and checked (${copied.written} written, ${copied.removed} removed)`;
      print(host, options, copied, plain(`From: ${copied.from}`, `To: ${copied.to}`, checked));
    });
  store
    .command("prune")
    .description("drop the detail of long-ended items; trust, holds, objections, lessons and figures stay")
    .option(
      "--older-than <days>",
      "only what ended at least this many UTC days ago; 0 takes all that has ended",
      "90",
    )
    .option("--dry-run", "say what would be pruned, and change nothing")
    .option("--repo <owner/name>", "only this repository, on its git ref if it has one")
    .option("--json", "print JSON")
    .action(async (options) => {
      const { storePrune } = await import("../../../app/prune/prune.ts");
      const { prunedText } = await import("../../../app/views/pruning.ts");
      const pruned = await storePrune(host, options);
      print(host, options, pruned, plain(...prunedText(pruned)));
    });
}
