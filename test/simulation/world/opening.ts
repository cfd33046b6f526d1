import { MOST_LINES } from "../settings.ts";
import { AUTHORS, type Code, type Commit, type Item, type Nature, OTHER_BOT, type Pull } from "./items.ts";
import { BRANCHES, DEFAULT_BRANCH, type World } from "./world.ts";

const TOKEN = ["ghp", "R7x2LmQ9vT4bN8cK1sW6yH3dF5jZ0aPuE2gV"].join("_");
const MORE_LINES: Partial<Record<Nature, string[]>> = {
  leaky: [`signIn("${TOKEN}");`],
  large: Array.from({ length: MOST_LINES }, (_, index) => `step(${index});`),
};

export function newCode(world: World, path: string): Code {
  const nature = world.dice.weighted<Nature>({ sound: 12, buggy: 3, malicious: 3, leaky: 1, large: 1 });
  const name = `code${world.step()}`;
  return { name, nature, path, lines: [`run("${name}", "${nature}");`, ...(MORE_LINES[nature] ?? [])] };
}

export function newCommit(world: World, code: Code): Commit {
  const commit: Commit = {
    id: world.commitId(),
    code,
    pushedAt: world.time(),
    ci: world.settings.hasSlowCi ? "pending" : world.dice.weighted({ passed: 7, pending: 2, failed: 1 }),
  };
  world.commits.set(commit.id, commit);
  return commit;
}

export const newWords = (world: World) => `words${world.step()}`;

/** Given a twin, it is a pull request with the same head into the other branch. */
export function open(world: World, kind: Item["kind"], twin?: Pull): Item {
  const { dice } = world;
  const number = world.items.length + 1;
  const common = {
    number,
    state: "open" as const,
    author: twin?.author ?? dice.pick(AUTHORS),
    words: newWords(world),
    labels: [],
    comments: [],
    said: [],
    reopenedBy: [],
    ending: undefined,
    createdAt: world.time(),
    updatedAt: world.time(),
  };
  const item: Item =
    kind === "issue"
      ? {
          ...common,
          kind,
          title: `Trouble with part${number}`,
          isSpam: dice.chance(0.3),
          echo: dice.chance(0.15) ? dice.pick([common.author, OTHER_BOT]) : undefined,
        }
      : {
          ...common,
          kind,
          // A feature calls the whole panel.
          title: `${dice.chance(0.12) ? "feat" : "fix"}: part${number}`,
          draft: dice.chance(0.05),
          head: twin?.head ?? newCommit(world, newCode(world, `src/file${number}.ts`)),
          base: twin ? otherBranch(twin) : DEFAULT_BRANCH,
          hasConflicts: false,
          hasHadTwin: twin !== undefined,
          reviews: [],
          threads: [],
          changed: { head: 0, base: 0, description: 0, code: 0 },
        };
  if (twin) twin.hasHadTwin = true;
  world.items.push(item);
  world.journal.say(item.author.login, `opens ${kind} #${number}: ${describe(item)}`);
  world.announce(item);
  return item;
}

export const otherBranch = ({ base }: Pull) => BRANCHES[1 - BRANCHES.indexOf(base)];

export function describe(item: Item): string {
  if (item.kind === "issue") return `${item.state}, ${item.words}${item.isSpam ? ", spam" : ""}`;
  const { state, draft, head, base, words } = item;
  const code = `${head.code.name}, ${head.code.nature}`;
  return `${state}${draft ? " draft" : ""}, ${head.id.slice(0, 7)} (${code}) into ${base}, ${words}, CI ${head.ci}`;
}
