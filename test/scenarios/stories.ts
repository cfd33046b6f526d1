import { afterAll, beforeAll, describe } from "vitest";
import type { Stage } from "../support/stage.ts";
import { aStory, type Tell } from "../support/story.ts";
import { askingStories, forgeNeutralAsking } from "./fixes/asking.ts";
import { forgeNeutralRevising, revisingStories } from "./fixes/revising.ts";
import { conversationStories } from "./issues/conversation.ts";
import { issueFaultStories } from "./issues/faults.ts";
import { triageStories } from "./issues/triage.ts";
import { commandStories, forgeNeutralCommands } from "./pulls/commands.ts";
import { faultStories, forgeNeutralFaults } from "./pulls/faults.ts";
import { forgeNeutralGate, gateStories } from "./pulls/gate.ts";
import { forgeNeutralLife, lifeStories } from "./pulls/life.ts";
import { forgeNeutralMemory, memoryStories } from "./pulls/memory.ts";
import { forgeNeutralQuiet, quietStories } from "./pulls/quiet.ts";
import { trustStories } from "./pulls/trust.ts";

type Chapters = Record<string, (tell: Tell) => void>;

export const PULL_STORIES: Chapters = {
  "from opened to merged or closed": lifeStories,
  "line comments and memory": memoryStories,
  "the gate": gateStories,
};
export const STEWARD_STORIES: Chapters = {
  commands: commandStories,
  "staying quiet": quietStories,
  faults: faultStories,
};
export const ISSUE_STORIES: Chapters = {
  triage: triageStories,
  conversations: conversationStories,
  "faults in conversations": issueFaultStories,
};
export const FIX_STORIES: Chapters = { "asking for a fix": askingStories, "revising a fix": revisingStories };
export const FORGE_NEUTRAL_FIXES: Chapters = {
  "orders for a fix": forgeNeutralAsking,
  "the life of a fix": forgeNeutralRevising,
};
export const FORGE_NEUTRAL_STORIES: Chapters = {
  "verdicts and modes": forgeNeutralLife,
  "admission and policy": forgeNeutralCommands,
  "checks, objections and races": forgeNeutralGate,
  "holds and answers": forgeNeutralMemory,
  "trust and limits": trustStories,
  "holding back": forgeNeutralQuiet,
  "failing models and rival runs": forgeNeutralFaults,
};

/** The same stories are told on every forge. */
export function describeStories(forge: string, startStage: () => Promise<Stage>, chapters: Chapters) {
  describe(forge, () => {
    let stage: Stage;
    beforeAll(async () => {
      stage = await startStage();
    });
    afterAll(() => stage.stop());
    for (const [name, stories] of Object.entries(chapters))
      describe(name, () => stories((files) => aStory(stage, files)));
  });
}
