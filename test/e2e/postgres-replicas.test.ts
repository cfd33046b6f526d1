import { expect, test } from "vitest";
import { tellReplicaStory } from "../support/replicas/story.ts";

test("three replicas get 30 pull requests right through a kill and a crash of PostgreSQL", async () => {
  const { log, ...story } = await tellReplicaStory(30);
  expect(story, log.slice(-6000)).toMatchObject({
    wrong: [],
    // Counted as they are sent, since a doubled comment would be removed again.
    comments: 30,
    merges: 24,
    writers: new Set([0, 1, 2]),
    whileDown: expect.arrayContaining([503]),
    exits: [0, 0, "SIGKILL"],
    showsPassword: false,
  });
}, 720_000);
