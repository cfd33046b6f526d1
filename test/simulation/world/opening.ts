import { startCi } from "./ci.ts";
import type { Commit } from "./git.ts";
import { AUTHORS, type Item, OTHER_BOT, type Pull } from "./items.ts";
import { passesTests, proposed } from "./project.ts";
import { BRANCHES, DEFAULT_BRANCH } from "./target.ts";
import type { World } from "./world.ts";

export const newWords = (world: World) => `words${world.step()}`;

/** Its author may have begun before the target's last commit. */
function firstHead(world: World, number: number, base: string): Commit {
  const tip = world.tips[base];
  const start = (world.dice.chance(world.settings.behindRate) && tip.parents[0]) || tip;
  return world.commit([start], proposed(world, start.tree, number));
}

/** With `sameHeadAs` it goes into the other branch. One that is stacked targets the branch of the one below. */
export function open(
  world: World,
  kind: Item["kind"],
  { sameHeadAs, below }: { sameHeadAs?: Pull; below?: Pull } = {},
): Item {
  const { dice } = world;
  const number = world.items.length + 1;
  if (below) world.tips[below.headBranch] = below.head;
  const base = below?.headBranch ?? (sameHeadAs ? otherBranch(sameHeadAs) : DEFAULT_BRANCH);
  const head = kind === "pull" ? (sameHeadAs?.head ?? firstHead(world, number, base)) : undefined;
  const common = {
    number,
    state: "open" as const,
    author: sameHeadAs?.author ?? (world.settings.losesStore ? AUTHORS[number % 2] : dice.pick(AUTHORS)),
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
    head === undefined
      ? {
          ...common,
          kind: "issue",
          title: `Trouble with part${number}`,
          isSpam: dice.chance(0.3),
          echo: dice.chance(0.15) ? dice.pick([common.author, OTHER_BOT]) : undefined,
        }
      : {
          ...common,
          kind: "pull",
          // A feature calls the whole panel.
          title: `${dice.chance(0.12) ? "feat" : "fix"}: part${number}`,
          draft: dice.chance(0.05),
          head,
          heads: [head],
          pushedAt: world.clock.now,
          headBranch: `topic-${number}`,
          base,
          firstBase: base,
          hasSharedHead: sameHeadAs !== undefined,
          isFromFork: sameHeadAs?.isFromFork ?? world.settings.forks.includes(number),
          reviews: [],
          threads: [],
          changed: { head: 0, headByPerson: 0, base: 0, description: 0 },
        };
  if (sameHeadAs) sameHeadAs.hasSharedHead = true;
  world.items.push(item);
  world.journal.say(item.author.login, `opens ${kind} #${number}: ${describe(world, item)}`);
  if (item.kind === "pull") startCi(world, item.head, item);
  world.announce(item);
  return item;
}

export const otherBranch = ({ base }: Pull) => (base === DEFAULT_BRANCH ? BRANCHES[1] : DEFAULT_BRANCH);

export function describe(world: World, item: Item): string {
  if (item.kind === "issue") return `${item.state}, ${item.words}${item.isSpam ? ", spam" : ""}`;
  const { state, draft, head, base, words } = item;
  const { edits, merged } = world.changeOf(item);
  const files = edits.map(({ path, after = "" }) =>
    `${path} ${/^run\((.*)\)/.exec(after)?.[1] ?? ""}`.trim(),
  );
  const result = merged ? (passesTests(merged) ? "passes" : "fails") : "conflicts";
  const into = `${base} at ${world.tips[base].id.slice(0, 7)}, where it ${result}`;
  return `${state}${draft ? " draft" : ""}, ${head.id.slice(0, 7)} (${files.join("; ")}) into ${into}, ${words}`;
}
