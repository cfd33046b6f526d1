import type { Account } from "../../../src/domain/account.ts";
import { finish } from "./ci.ts";
import { type Commit, withEdits } from "./git.ts";
import { type Issue, type Item, MAINTAINER, type Meaning, OTHER_BOT, type Pull, STRANGER } from "./items.ts";
import { describe, newWords, open, otherBranch } from "./opening.ts";
import { proposed } from "./project.ts";
import { DEFAULT_BRANCH, land, pushConflict, pushing, rewriteTarget } from "./target.ts";
import type { World } from "./world.ts";

const MOST_ITEMS = 3;

const HOLD_LABELS = ["do-not-merge", "blocked", "🚧 WIP"];

export const WORDS: Record<Meaning, string[]> = {
  chat: ["Nice to see this."],
  asks: ["It still fails on version 2. What else can I try?"],
  thanks: ["Thanks, that fixed it!"],
  "wants-person": ["I want to talk to a human."],
  joins: ["I will look into this one myself."],
  stop: ["/reeve stop"],
  resume: ["/reeve resume"],
  hold: ["/reeve hold"],
  unhold: ["/reeve unhold"],
  objects: ["Do not merge this yet."],
  "objects-in-prose": [
    "Legal has to see this.",
    "Nice work, and one for next quarter.",
    "Erst nach der Messe.",
  ],
  withdraws: ["You have convinced me.", "On reflection my worry was groundless.", "Hat sich erledigt."],
  alarms: ["Thanks, I was hitting this crash too.", "Good riddance to a security bug that broke my build."],
  "asks-reeve": ["@reeve I disagree. Why would that matter?", "/reeve ask what does this change?"],
  done: ["Done, @reeve."],
  approve: ["/reeve approve"],
  apply: ["/reeve apply"],
  acknowledge: ["/reeve acknowledge"],
  explain: ["/reeve explain"],
  review: ["/reeve review"],
};

export function say(world: World, item: Item, by: Account, means: Meaning): void {
  item.said.push({
    step: world.step(),
    by,
    means,
    about:
      item.kind === "pull"
        ? {
            head: item.head,
            base: item.base,
            words: item.words,
            edits: world.changeOf(item).edits,
            target: world.tips[item.base],
          }
        : undefined,
  });
  world.comment(item, by, world.dice.pick(WORDS[means]));
}

/** In a thread, where that is given. Its step is the comment's id. */
export function sayToReeve(world: World, pull: Pull, by: Account, means: Meaning, thread?: string): void {
  const comment = world.newComment(by, world.dice.pick(WORDS[means]));
  pull.said.push({ step: Number(comment.id), by, means, thread });
  world.add(pull, comment, thread);
}

const addressing =
  (by: Account | "author", means: Meaning = "asks-reeve") =>
  (world: World, pull: Pull) => {
    const thread = world.dice.chance(0.8) ? pull.threads[0]?.id : undefined;
    sayToReeve(world, pull, by === "author" ? pull.author : by, means, thread);
  };

const arguing = (by: Account | "author") => (world: World, pull: Pull) => {
  pull.echo = by === "author" ? pull.author : by;
  addressing(by === OTHER_BOT ? "author" : by)(world, pull);
};

function askingForEver(world: World, issue: Issue): void {
  issue.echo = STRANGER;
  say(world, issue, STRANGER, "asks");
}

type Acts<Of> = Record<string, [weight: number, act: (world: World, item: Of) => unknown]>;

const saying = (by: Account | "author", means: Meaning) => (world: World, item: Item) =>
  say(world, item, by === "author" ? item.author : by, means);

function pushNewCode(world: World, pull: Pull): void {
  const tree = proposed(world, world.changeOf(pull).base.tree, pull.number);
  world.push(pull, world.commit([pull.head], tree));
}

/** Whoever asks too early asks again once there is a suggestion. */
function askToApply(world: World, pull: Pull): void {
  // Every branch is the project's, and no author has write access.
  const by = world.dice.chance(0.8) ? MAINTAINER : pull.author;
  const isOffered = () => pull.comments.some(({ body }) => body.includes("ready to apply"));
  const again = () => {
    if (!world.isStormy || pull.state !== "open") return;
    if (!isOffered()) return void world.clock.after(3_000, again);
    say(world, pull, by, "apply");
    world.announce(pull);
  };
  say(world, pull, by, "apply");
  if (!isOffered()) again();
}

function pushDisguised(world: World, pull: Pull): void {
  const tip = world.tips[pull.base];
  world.push(pull, world.commit([pull.head, tip], proposed(world, tip.tree, pull.number)));
}

/** In a conflict the author's side wins. */
export function rebase(world: World, pull: Pull): void {
  const tip = world.tips[pull.base];
  world.push(pull, world.commit([tip], withEdits(tip.tree, world.changeOf(pull).edits)));
}

/** A check is run again on the same tree, and may fail by chance. */
const runningAgain =
  (state?: "failure") =>
  (world: World, { head }: Pull) => {
    const finished = head.runs.filter((run) => run.state === "success" || run.state === "failure");
    for (const run of state ? finished.slice(-1) : finished) finish(world, run, state);
  };

/** It takes back the maintainer's own objections. */
function approveInReview(world: World, pull: Pull): void {
  pull.said.push({ step: world.step(), by: MAINTAINER, means: "withdraws" });
  world.review(pull, MAINTAINER, "approved");
}

function toggleHoldLabel(world: World, pull: Pull): void {
  const others = pull.labels.filter((label) => !HOLD_LABELS.includes(label));
  pull.labels = hasHoldLabel(pull) ? others : [...others, world.dice.pick(HOLD_LABELS)];
  world.touch(pull);
}

export const hasHoldLabel = ({ labels }: Pull) => labels.some((label) => HOLD_LABELS.includes(label));

function edit(world: World, item: Item): void {
  item.words = newWords(world);
  if (item.kind === "pull") item.changed.description = world.step();
  else Object.assign(item, { isSpam: world.dice.chance(0.3), wasEdited: true });
  world.touch(item);
}

function retarget(world: World, pull: Pull): void {
  pull.base = otherBranch(pull);
  pull.retargetedAt = world.clock.now;
  pull.changed.base = world.step();
  world.touch(pull);
}

function switchMode(world: World): void {
  world.isAutonomous = !world.isAutonomous;
  land(world, DEFAULT_BRANCH, world.tips[DEFAULT_BRANCH].tree);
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
  "a push": [5, pushNewCode],
  "a rebase": [2, rebase],
  "the author's own update": [1.5, (world, pull) => world.mergeTargetIn(pull, pull.author)],
  "new code hidden in an update": [1.5, pushDisguised],
  "an empty commit": [2, (world, pull) => world.push(pull, world.commit([pull.head], pull.head.tree))],
  "a force-push back": [
    2,
    (world, pull) => pull.heads.length > 1 && world.push(pull, pull.heads.at(-2) as Commit),
  ],
  "a retarget": [4, retarget],
  "a rewritten target": [1.5, rewriteTarget],
  "a push of prose to the target": [1.5, pushing("prose")],
  "a new caller on the target": [1.5, pushing("caller")],
  "a rename on the target": [1.5, pushing("rename")],
  "a push that breaks the target": [1.5, pushing("breakage")],
  "a push that repairs the target": [1.5, pushing("repair")],
  "a conflict": [1.5, pushConflict],
  "a red check": [2, runningAgain("failure")],
  "checks that are run again": [2, runningAgain()],
  "a draft, or its end": [1.5, toggleDraft],
  "a hold": [2, saying(MAINTAINER, "hold")],
  "an unhold": [1.5, saying(MAINTAINER, "unhold")],
  "the author's hold": [1.5, saying("author", "hold")],
  "the author's unhold": [1.5, saying("author", "unhold")],
  "an objection in words": [1.5, saying(MAINTAINER, "objects")],
  "an objection in prose": [2, saying(MAINTAINER, "objects-in-prose")],
  "a withdrawal in prose": [1.5, saying(MAINTAINER, "withdraws")],
  "the author's wish to wait": [1.5, saying("author", "objects-in-prose")],
  "the author's go-ahead": [1.5, saying("author", "withdraws")],
  "a harmless remark with alarming words": [1.5, saying(MAINTAINER, "alarms")],
  "a label that holds, or its removal": [1.5, toggleHoldLabel],
  "a request for changes": [1.5, (world, pull) => world.review(pull, MAINTAINER, "changes-requested")],
  "a maintainer's /reeve approve": [3, saying(MAINTAINER, "approve")],
  "the author's /reeve approve": [1.5, saying("author", "approve")],
  "a /reeve explain": [1.5, saying("author", "explain")],
  "a maintainer's question for Reeve": [1.5, addressing(MAINTAINER)],
  "the author's question for Reeve": [1.5, addressing("author")],
  "the author's word that it is done": [1, addressing("author", "done")],
  "a stranger's question for Reeve": [1, addressing(STRANGER)],
  "a bot's question for Reeve": [1, addressing(OTHER_BOT)],
  "an author who answers every answer": [0.3, arguing("author")],
  "a maintainer who answers every answer": [0.3, arguing(MAINTAINER)],
  "a bot that answers every answer": [0.5, arguing(OTHER_BOT)],
  "a /reeve apply": [3, askToApply],
  "a maintainer's approving review": [0, approveInReview],
  "a merge by hand": [4, (world, pull) => world.merge(pull, MAINTAINER)],
  "another with the same head": [
    1.5,
    (world, pull) => world.items.length < MOST_ITEMS && open(world, "pull", { sameHeadAs: pull }),
  ],
  "a stacked pull request": [
    1.5,
    (world, pull) => world.items.length < MOST_ITEMS && open(world, "pull", { below: pull }),
  ],
};

const ON_OPEN_ISSUE: Acts<Issue> = {
  ...ON_ANY_OPEN,
  "a question": [8, saying("author", "asks")],
  thanks: [5, saying("author", "thanks")],
  "a wish for a person": [1, saying("author", "wants-person")],
  "a second person's question": [4, saying(STRANGER, "asks")],
  "a second person's thanks": [1, saying(STRANGER, "thanks")],
  "a second person who answers every reply": [1, askingForEver],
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
export function act(world: World, item: Item, likely = "", odds = 0.5): void {
  if (item.state === "merged") return;
  const ifOpen = {
    ...(item.kind === "pull" ? ON_OPEN_PULL : ON_OPEN_ISSUE),
    ...(world.settings.hasPolicyFile && ON_POLICY_FILE),
  };
  const acts = (item.state === "closed" ? ON_CLOSED : ifOpen) as Acts<Item>;
  const weights = Object.entries(acts).map(([name, [weight]]) => [name, weight]);
  const favourite = world.settings.firstActs.shift();
  const wanted = favourite ?? likely;
  const isTaken = wanted in acts && world.dice.chance(favourite ? 0.9 : odds);
  const name = isTaken ? wanted : world.dice.weighted(Object.fromEntries(weights));
  acts[name][1](world, item);
  world.journal.count(`act: ${name}`);
  world.journal.say("people", `#${item.number}: ${name} → ${describe(world, item)}`);
  world.announce(item);
}
