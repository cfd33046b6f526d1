// One search by the model's tools, in a new process. Prints its result, and the CPU time of a further search.
// Usage: search-worker.ts FOLDER checkout|commit|archive|nothing INPUT
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { Git } from "../src/adapters/forge/git/git.ts";
import { sourcesAt, treeAt } from "../src/adapters/forge/git/tree.ts";
import { workingSources } from "../src/adapters/forge/git/working-sources.ts";
import { sourcesOf } from "../src/adapters/forge/sources/commit-sources.ts";
import { repositoryTools } from "../src/adapters/model/repository-tools.ts";
import { createMask } from "../src/text/secrets.ts";

const [folder = "", kind, input = ""] = process.argv.slice(2);
const git = new Git(folder);
const archive = async () => createReadStream(join(folder, ".git/tree.tar.gz"));
const sources = {
  checkout: () => workingSources(git),
  commit: () => sourcesAt(git, "HEAD"),
  archive: () => sourcesOf("HEAD", { ...treeAt(git, "HEAD"), archive }),
}[kind ?? ""]?.();

// A review has masked its diff before it searches, so the scanners are loaded by then.
await createMask([])("A secret");

if (sources) {
  // A mask of its own, so that the second search masks its files again, as one for another text would.
  const search = async () => {
    const result = await repositoryTools(sources, createMask([])).run({
      id: "",
      name: "search_files",
      input,
    });
    return result(32_000);
  };
  const result = await search();
  const before = process.cpuUsage();
  await search();
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify({ result, againMs: (user + system) / 1000 }));
}
