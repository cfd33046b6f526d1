import { execFileSync } from "node:child_process";
import { devNull } from "node:os";
import { reeve } from "../../test/support/cli.ts";
import { writeFiles } from "../../test/support/git.ts";
import type { GitHubStage } from "../../test/support/github/stage.ts";
import { converses } from "../../test/support/issue-answers.ts";
import { answer, approval, objection, type ScriptedModel } from "../../test/support/scripted-model.ts";

const START = "2026-03-02T09:00:00Z";
const POLICY = "mode: autonomous\nmerge: {branches: [develop, main]}\nissues: {onlyLabels: [question]}\n";
const IMPORTED = { reviews: 9, approved: 8, rejected: 1, closed: 0, score: 84, lastPR: 90, history: [] };

const work = (name: string) => ({
  [`src/${name}.ts`]: Array.from({ length: 30 }, (_, line) => `export const ${name}${line} = 1;\n`).join(""),
  [`test/${name}.test.ts`]: "check();\n",
});

function byWhatIsAsked({ prompt, schema }) {
  if ("problems" in schema.properties)
    return answer({ verdict: "blocking", reason: "It doubts the width.", problems: ["Explain the width"] });
  if (!("malicious" in schema.properties)) return converses({ schema });
  const fault = { path: "src/height.ts", quote: "export const height0 = 1;", suggestion: "// Größe 📏" };
  return prompt.includes("+ export const height0") ? objection(fault) : approval();
}

/** Two days of a repository, after which `store` holds every kind of document. */
export async function tellStory(stage: GitHubStage, model: ScriptedModel, cwd: string, store: string) {
  const { clock } = stage.fake.world;
  clock.advance(Date.parse(START) - Date.parse(clock.now()));
  const repository = await stage.createRepository({ ".github/reeve.yml": POLICY, "src/widget.ts": "1;\n" });
  const { slug } = repository;
  const env = { ...repository.env(), ...model.env("anthropic"), REEVE_STORE: store };
  async function command(args: string[], expected = 0) {
    const { code, stdout, stderr } = await reeve(args, { cwd, env }, { now: () => new Date(clock.tick()) });
    if (code !== expected) throw new Error(`reeve ${args.join(" ")} ended with ${code}:\n${stdout}${stderr}`);
  }
  const run = () => command(["run", slug]);
  async function greenPull(name: string, pull = {}) {
    const opened = await repository.openPull({ files: work(name), title: `Fix the ${name}`, ...pull });
    await opened.setCheck("ci", "success");
    return opened;
  }
  model.always(byWhatIsAsked);

  // Pull requests that are merged, objected to and held, and a conversation that is settled.
  await greenPull("width");
  const reverted = await greenPull("depth");
  const objected = await greenPull("height");
  await greenPull("colour", { by: "stranger" });
  const settled = await repository.openIssue({ title: "How do I resize it?", labels: ["question"] });
  await run();
  await settled.comment("Works now, thanks!");
  await objected.comment("/reeve hold");
  await objected.comment("/reeve approve", "writer");
  await run();

  // The next day: a revert, a merge queue, an open conversation, and a fix.
  clock.advance(24 * 3600_000);
  await repository.commit(
    "main",
    { "notes.md": "Undone.\n" },
    `Revert it\n\nReverts ${slug}#${reverted.number}`,
  );
  await repository.protect("develop", { queue: true, checks: ["Agent Review Verdict"] });
  await greenPull("weight");
  await repository.openIssue({ title: "Why is it so wide?", labels: ["question"] });
  const fault = await repository.openIssue({ title: "The widget is too narrow", body: "It should be 2." });
  model.fixes({ files: { "src/widget.ts": "2;\n" }, title: "Widen the widget" });
  await fault.comment("/reeve fix", "maintainer");
  await run();
  await run();

  // What only the commands write.
  writeFiles(cwd, { "trust.json": JSON.stringify({ seasoned: IMPORTED }) });
  await command(["trust", "import", "trust.json", "--repo", slug]);
  await command(["trust", "block", "stranger", "--repo", slug]);
  await objected.comment("Why does this retry twice?");
  await command(["status", `${slug}#${objected.number}`], 1);
  await command(["replay", slug]);
  commitOnce(cwd);
  await command(["replay", "--git", "HEAD"]);
  return { repository, now: clock.tick(), logins: ["writer", "stranger", "seasoned"] };
}

function commitOnce(cwd: string) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) => execFileSync("git", args, { cwd, env, stdio: "pipe" });
  writeFiles(cwd, work("height"));
  git("init");
  git("add", "src", "test");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message", "Fix the height");
}
