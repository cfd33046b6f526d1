import { modelsFromEnv } from "../../src/adapters/model/from-env.ts";
import type { Change } from "../../src/domain/change.ts";
import type { Sources } from "../../src/domain/sources.ts";
import { Policy } from "../../src/policy/schema.ts";
import { reviewWithModel } from "../../src/review/model/review.ts";
import { createMask } from "../../src/text/secrets.ts";
import { NO_GUIDANCE } from "./changes.ts";
import { approval, type Reply } from "./scripted-model/replies.ts";
import type { ScriptedModel } from "./scripted-model.ts";

/** Stands for one of the operator's credentials, which are masked whatever they look like. */
export const PLANTED = "planted-marker";

/**
 * Reviews over HTTP with the real mask. `settings` is the policy's `review` section, and any other option
 * goes into the request.
 */
export function reviewerOn(server: ScriptedModel) {
  return (change: Change, { guidance = {}, settings = {}, ...rest } = {}) =>
    reviewWithModel({
      change,
      category: "bugfix",
      guidance: { ...NO_GUIDANCE, ...guidance },
      policy: Policy.parse({ review: settings }),
      models: modelsFromEnv(server.env()),
      mask: createMask([PLANTED]),
      ...rest,
    });
}

/** `unlisted` files can be read and are not listed, like those that git ignores. */
export function sourcesOf(files: Record<string, string>, unlisted: Record<string, string> = {}): Sources {
  const bytesOf = (texts: object) =>
    new Map(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text)]));
  return {
    paths: async () => Object.keys(files).sort(),
    read: async (path) => bytesOf({ ...files, ...unlisted }).get(path),
    contents: async () => ({ files: bytesOf(files), leftOut: new Map() }),
  };
}

/** A script that gives the named panellists their own replies, and has the others approve. */
export const bySeat =
  (replies: Record<string, Reply>) =>
  ({ prompt }: { prompt: string }) =>
    replies[reviewerOf(prompt)] ?? approval();

export const reviewerOf = (prompt: string) =>
  /^You are the (\S+) (?:specialist|reviewer)/m.exec(prompt)?.[1] ?? "";
