import type { Account } from "../../../src/domain/account.ts";
import {
  type Commit,
  type Issue,
  type Item,
  MAINTAINER,
  type Meaning,
  type Pull,
  STRANGER,
  subjectOf,
} from "./items.ts";
import { describe, newCode, newCommit, newWords, open, otherBranch } from "./opening.ts";
import { BRANCHES, DEFAULT_BRANCH, type World } from "./world.ts";

const MOST_ITEMS = 3;

const WORDS: Record<Meaning, string> = {
  chat: "Nice to see this.",
  asks: "It still fails on version 2. What else can I try?",
  thanks: "Thanks, that fixed it!",
  "wants-person": "I want to talk to a human.",
  joins: "I will look into this one myself.",
  stop: "/reeve stop",
  resume: "/reeve resume",
  hold: "/reeve hold",
  unhold: "/reeve unhold",
  objects: "Do not merge this yet.",
  approve: "/reeve approve",
  explain: "/reeve explain",
  review: "/reeve review",
};

export function say(world: World, item: Item, by: Account, means: Meaning): void {
  item.said.push({
    step: world.step(),
    by,
    means,
    about: item.kind === "pull" ? subjectOf(item) : undefined,
  });
  // The model knows only what it is shown, so prose names its pull request.
  const isProse = item.kind === "pull" && !WORDS[means].startsWith("/");
  world.comment(item, by, isProse ? `${WORDS[means]} (part${item.number})` : WORDS[means]);
}

type Acts<Of> = Record<string, [weight: number, act: (world: World, item: Of) => unknown]>;

const saying = (by: Account | "author", means: Meaning) => (world: World, item: Item) =>
  say(world, item, by === "author" ? item.author : by, means);

const formerHeads = new WeakMap<Pull, Commit>();

function push(world: World, pull: Pull, head: Commit): void {
  formerHeads.set(pull, pull.head);
  pull.head = head;
  pull.hasConflicts = false;
  pull.changed.head = world.step();
  world.touch(pull);
}

function edit(world: World, item: Item): void {
  item.words = newWords(world);
  if (item.kind === "pull") item.changed.description = world.step();
  else Object.assign(item, { isSpam: world.dice.chance(0.3), wasEdited: true });
  world.touch(item);
}

function retarget(world: World, pull: Pull): void {
  pull.base = otherBranch(pull);
  pull.changed.base = world.step();
  world.touch(pull);
}

/** The same head then brings other code. */
function rewriteTarget(world: World, { head }: Pull): void {
  head.code = newCode(world, head.code.path);
  for (const branch of BRANCHES) world.moveTip(branch);
  for (const pull of world.pulls) if (pull.head === head) pull.changed.code = world.step();
}

function switchMode(world: World): void {
  world.isAutonomous = !world.isAutonomous;
  world.moveTip(DEFAULT_BRANCH);
}

function toggleDraft(world: World, pull: Pull): void {
  pull.draft = !pull.draft;
  world.touch(pull);
}

const ON_ANY_OPEN: Acts<Item> = {
  "an edit": [3, edit],
  "a close by the author": [1, (world, item) => world.close(item, item.author)],
  "a close by a maintainer": [1, (world, item) => world.close(item, MAINTAINER)],
  "a stranger's comment": [1, saying(STRANGER, "chat")],
};

const ON_OPEN_PULL: Acts<Pull> = {
  ...ON_ANY_OPEN,
  "a push": [5, (world, pull) => push(world, pull, newCommit(world, newCode(world, pull.head.code.path)))],
  "a rebase": [2, (world, pull) => push(world, pull, newCommit(world, pull.head.code))],
  "a force-push back": [2, (world, pull) => push(world, pull, formerHeads.get(pull) ?? pull.head)],
  "a retarget": [4, retarget],
  "a rewritten target": [1.5, rewriteTarget],
  "a red check": [2, (_, { head }) => Object.assign(head, { ci: "failed" })],
  "a green check": [3, (_, { head }) => Object.assign(head, { ci: "passed" })],
  "a conflict": [1.5, (_, pull) => Object.assign(pull, { hasConflicts: true })],
  "a draft, or its end": [1.5, toggleDraft],
  "a hold": [2, saying(MAINTAINER, "hold")],
  "an unhold": [1.5, saying(MAINTAINER, "unhold")],
  "the author's hold": [1.5, saying("author", "hold")],
  "the author's unhold": [1.5, saying("author", "unhold")],
  "an objection in words": [1.5, saying(MAINTAINER, "objects")],
  "a request for changes": [1.5, (world, pull) => world.review(pull, MAINTAINER, "changes-requested")],
  "a maintainer's /reeve approve": [3, saying(MAINTAINER, "approve")],
  "the author's /reeve approve": [1.5, saying("author", "approve")],
  "a /reeve explain": [1.5, saying("author", "explain")],
  "a merge by hand": [1.5, (world, pull) => world.merge(pull, MAINTAINER)],
  "a twin": [1.5, (world, pull) => world.items.length < MOST_ITEMS && open(world, "pull", pull)],
};

const ON_OPEN_ISSUE: Acts<Issue> = {
  ...ON_ANY_OPEN,
  "a question": [8, saying("author", "asks")],
  thanks: [5, saying("author", "thanks")],
  "a wish for a person": [1, saying("author", "wants-person")],
  "a maintainer's comment": [2, saying(MAINTAINER, "joins")],
  "a /reeve stop": [2, saying(MAINTAINER, "stop")],
  "a /reeve resume": [2, saying(MAINTAINER, "resume")],
};

const ON_CLOSED: Acts<Item> = {
  "a reopening by a maintainer": [2, (world, item) => world.reopen(item, MAINTAINER)],
  "a reopening by the author": [2, (world, item) => world.reopen(item, item.author)],
  "a comment after the close": [
    1,
    (world, item) => saying("author", item.kind === "pull" ? "chat" : "asks")(world, item),
  ],
};

const ON_POLICY_FILE: Acts<Item> = { "a switch of mode": [35, switchMode] };

export const ACTS = Object.keys({ ...ON_POLICY_FILE, ...ON_OPEN_PULL, ...ON_OPEN_ISSUE, ...ON_CLOSED });

/** Somebody does something to the item. */
export function act(world: World, item: Item, likely = ""): void {
  if (item.state === "merged") return;
  const ifOpen = {
    ...(item.kind === "pull" ? ON_OPEN_PULL : ON_OPEN_ISSUE),
    ...(world.settings.hasPolicyFile && ON_POLICY_FILE),
  };
  const acts = (item.state === "closed" ? ON_CLOSED : ifOpen) as Acts<Item>;
  const weights = Object.entries(acts).map(([name, [weight]]) => [name, weight]);
  const { favouriteAct } = world.settings;
  const wanted = favouriteAct ?? likely;
  const isTaken = wanted in acts && world.dice.chance(favouriteAct ? 0.9 : 0.5);
  const name = isTaken ? wanted : world.dice.weighted(Object.fromEntries(weights));
  acts[name][1](world, item);
  world.journal.count(`act: ${name}`);
  world.journal.say("people", `#${item.number}: ${name} → ${describe(item)}`);
  world.announce(item);
}
