import { afterAll, beforeAll, describe } from "vitest";
import type { Stage } from "../support/stage.ts";
import { aStory, type Tell } from "../support/story.ts";
import { askingStories, forgeNeutralAsking } from "./fixes/asking.ts";
import { forgeNeutralRevising, revisingStories } from "./fixes/revising.ts";
import { conversationStories, forgeNeutralConversations } from "./issues/conversation.ts";
import { forgeNeutralIssueFaults, issueFaultStories } from "./issues/faults.ts";
import { forgeNeutralTriage, triageStories } from "./issues/triage.ts";
import { applyingStories, forgeNeutralApplying } from "./pulls/applying.ts";
import { commandStories, forgeNeutralCommands } from "./pulls/commands.ts";
import { discussionStories, forgeNeutralDiscussion } from "./pulls/discussion.ts";
import { evidenceStories, forgeNeutralEvidence } from "./pulls/evidence.ts";
import { faultStories, forgeNeutralFaults } from "./pulls/faults.ts";
import { figureStories } from "./pulls/figures.ts";
import { forgeNeutralGate, gateStories, voidingStories } from "./pulls/gate.ts";
import { lessonStories } from "./pulls/lessons.ts";
import { forgeNeutralLife, lifeStories, verdictStories } from "./pulls/life.ts";
import { forgeNeutralMemory, memoryStories } from "./pulls/memory.ts";
import { forgeNeutralQuiet, quietStories } from "./pulls/quiet.ts";
import { forgeNeutralReverts, revertStories } from "./pulls/reverts.ts";
import { trustStories } from "./pulls/trust.ts";

/** Each is one test file. The first three use the fake GitHub, and the others a real Gitea. */
export type Suite =
  "token" | "app" | "fixes" | "gitea pulls" | "gitea evidence" | "gitea commands" | "gitea issues";

/** Each chapter is told on the fake, and again only where the forge or Reeve's kind of account makes a difference. */
export const CHAPTERS: [name: string, stories: (tell: Tell) => void, ...suites: Suite[]][] = [
  ["from opened to merged", lifeStories, "app", "gitea pulls"],
  ["line comments and memory", memoryStories, "app", "gitea pulls"],
  ["answers in threads", discussionStories, "app", "gitea commands"],
  ["the gate", gateStories, "app", "gitea pulls"],
  ["what CI has tested", evidenceStories, "token", "gitea evidence"],
  ["commands", commandStories, "token", "gitea commands"],
  ["lessons", lessonStories, "token"],
  ["applying suggestions", applyingStories, "token", "gitea commands"],
  ["after the merge", revertStories, "token", "gitea evidence"],
  ["the figures", figureStories, "token", "gitea commands"],
  ["staying quiet", quietStories, "token", "gitea commands"],
  ["faults", faultStories, "token", "gitea commands"],
  ["triage", triageStories, "app", "gitea issues"],
  ["conversations", conversationStories, "token", "gitea issues"],
  ["faults in conversations", issueFaultStories, "token", "gitea issues"],
  ["asking for a fix", askingStories, "fixes", "gitea issues"],
  ["revising a fix", revisingStories, "fixes", "gitea issues"],

  ["verdicts against a change", verdictStories, "app", "token"],
  ["what voids an approval", voidingStories, "app", "token"],

  ["verdicts and modes", forgeNeutralLife, "token"],
  ["admission and policy", forgeNeutralCommands, "token"],
  ["checks, objections and races", forgeNeutralGate, "token"],
  ["a line of updates", forgeNeutralEvidence, "token"],
  ["holds and answers", forgeNeutralMemory, "token"],
  ["when nothing is applied", forgeNeutralApplying, "token"],
  ["questions and their limits", forgeNeutralDiscussion, "token"],
  ["when nothing is reverted", forgeNeutralReverts, "token"],
  ["trust and limits", trustStories, "token"],
  ["holding back", forgeNeutralQuiet, "token"],
  ["failing models and rival runs", forgeNeutralFaults, "token"],
  ["which issues are taken up", forgeNeutralTriage, "app"],
  ["handing a conversation over", forgeNeutralConversations, "token"],
  ["limits and crashes in conversations", forgeNeutralIssueFaults, "token"],
  ["orders for a fix", forgeNeutralAsking, "fixes"],
  ["the life of a fix", forgeNeutralRevising, "fixes"],
];

/** The fake GitLab tells what Gitea does, and the rest too in the run that holds it to GitLab's description. */
const isForGitLab = (suites: Suite[]) =>
  Boolean(process.env.GITLAB_OPENAPI) || suites.some((suite) => suite.startsWith("gitea"));

export function describeStories(suite: Suite | "gitlab", startStage: () => Promise<Stage>) {
  let stage: Stage;
  beforeAll(async () => {
    stage = await startStage();
  });
  afterAll(() => stage.stop());
  for (const [name, stories, ...suites] of CHAPTERS)
    if (suite === "gitlab" ? isForGitLab(suites) : suites.includes(suite))
      describe(name, () => stories((files) => aStory(stage, files)));
}
