import { expect, test } from "vitest";
import { CHAPTERS } from "./stories.ts";

const storyFiles = import.meta.glob<Record<string, unknown>>(["./*/*.ts", "!**/*.test.ts"], { eager: true });
const testFiles = import.meta.glob<string>(["./*.test.ts", "../e2e/*.test.ts"], {
  eager: true,
  query: "?raw",
  import: "default",
});

test("every function that declares stories is a chapter", () => {
  const declaring = Object.values(storyFiles)
    .flatMap(Object.values)
    .filter((exported) => typeof exported === "function" && /\btest(\.each)?\)?\(/.test(String(exported)));
  expect(new Set(declaring)).toEqual(new Set(CHAPTERS.map(([, stories]) => stories)));
});

test.each(CHAPTERS)(
  "the chapter %j is told on the fake, and at most once more",
  (_name, _stories, ...suites) => {
    expect(suites.filter((suite) => !suite.startsWith("gitea"))).not.toEqual([]);
    expect(suites.length).toBeLessThanOrEqual(2);
  },
);

test.each([...new Set(CHAPTERS.flatMap(([, , ...suites]) => suites))])(
  "one test file tells the suite %j",
  (suite) => {
    const telling = Object.values(testFiles).filter((source) =>
      source.includes(`describeStories("${suite}"`),
    );
    expect(telling).toHaveLength(1);
  },
);
