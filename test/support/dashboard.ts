import { onTestFinished } from "vitest";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { dashboard } from "../../src/hosts/server/dashboard/app.ts";
import { createMask } from "../../src/text/secrets.ts";
import { converses } from "./issue-answers.ts";
import { approval } from "./scripted-model.ts";
import { A_TOKEN } from "./secrets.ts";
import { aStory, POLICY } from "./story.ts";

const MARKUP = ["<", "script>alert(1)</", 'script>"><', "img src=x>"].join("");
export const HOSTILE_TITLE = `Fix ${MARKUP} \u202Eesrever ${A_TOKEN} ${"w".repeat(120)}`;

/** The pages over a store, for the length of one test. */
export function aDashboard(path: string, now = () => new Date()) {
  const store = openSqliteStore(path);
  onTestFinished(() => store.close());
  const app = dashboard({ store, now, mask: createMask([]) });
  const source = async (address: string) => (await app.request(address)).text();
  return {
    store,
    app,
    source,
    /** What a person reads there. */
    async read(address: string) {
      const main = (await source(address)).split(/<\/?main\b[^>]*>/)[1];
      return main
        .replace(/<\/?(code|bdi)>/g, "")
        .replace(/<[^>]+>/g, " ")
        .replace(/\s+/g, " ");
    },
  };
}

/** A story whose model approves changes and answers issues at a known price, and its dashboard. */
export async function aWatchedStory(stage, policy = "mode: autonomous") {
  const story = await aStory(stage, { [POLICY]: policy });
  story.env.REEVE_MODEL_PRICE = "3,15";
  story.model.always((request) =>
    "malicious" in request.schema.properties ? approval() : converses(request),
  );
  const scope = `${new URL(story.tap.url).host}/${story.repository.record.id}`;
  const pageOf = (kind: string, { number }) => `/${kind}/${number}?repo=${encodeURIComponent(scope)}`;
  return { ...story, ...aDashboard(story.env.REEVE_STORE), scope, pageOf };
}
