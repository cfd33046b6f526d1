import { afterAll, beforeAll, describe } from "vitest";
import type { Stage } from "../support/stage.ts";
import { aStory, type Tell } from "../support/story.ts";
import { commandStories } from "./pulls/commands.ts";
import { faultStories } from "./pulls/faults.ts";
import { gateStories } from "./pulls/gate.ts";
import { lifeStories } from "./pulls/life.ts";
import { quietStories } from "./pulls/quiet.ts";

/** The same stories are told on every forge. */
export function describePullStories(name: string, startStage: () => Promise<Stage>) {
  describe(name, () => {
    let stage: Stage;
    beforeAll(async () => {
      stage = await startStage();
    });
    afterAll(() => stage.stop());
    const tell: Tell = (files) => aStory(stage, files);

    describe("from opened to merged or closed", () => lifeStories(tell));
    describe("the gate", () => gateStories(tell));
    describe("commands", () => commandStories(tell));
    describe("staying quiet", () => quietStories(tell));
    describe("faults", () => faultStories(tell));
  });
}
