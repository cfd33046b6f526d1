import type { FileEdits, Stage } from "../stage.ts";

export type SetUp = ReturnType<typeof setUpOn>;

/** Gives each test a repository of its own, with the adapter opened on it. */
export function setUpOn(currentStage: () => Stage) {
  return async (files: FileEdits = { "a.txt": "one\n" }) => {
    const stage = currentStage();
    const repo = await stage.createRepository(files);
    return { stage, repo, forge: await repo.forge() };
  };
}

/** On GitLab a review is a stance alone, and its words are an ordinary comment. */
export const hasWordedReviews = ({ kind }: Stage) => kind !== "gitlab";

export const EDIT = { files: { "a.txt": "two\n" } };
export const UTC_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;

export const textOf = (bytes: Uint8Array | undefined) => bytes && Buffer.from(bytes).toString();
