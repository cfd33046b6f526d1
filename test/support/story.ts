import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { Host } from "../../src/app/host.ts";
import { reeve, spawnReeve } from "./cli.ts";
import { aFolder } from "./git.ts";
import { FAST_TMPDIR } from "./in-memory.ts";
import { expectCommandsToWork } from "./posted-commands.ts";
import { startScriptedModel } from "./scripted-model.ts";
import type { FileEdits, Stage, StagedRepository } from "./stage.ts";
import { startTap, type Tapped } from "./tap.ts";

export const POLICY = ".github/reeve.yml";
export const AUTONOMOUS = { [POLICY]: "mode: autonomous\n" };
export const A_FIX = {
  "src/widget.ts": "export const width = 2;\n",
  "test/widget.test.ts": "check(width);\n",
};

export const saying = (text: string) => [expect.stringContaining(text)];

export type Tell = (files?: FileEdits) => ReturnType<typeof aStory>;

/** A new repository with its own model, store and clock, for the length of one test. */
export async function aStory(stage: Stage, files: FileEdits = AUTONOMOUS) {
  const [repository, model, tap] = await Promise.all([
    stage.createRepository({ "README.md": "# Widgets\n", ...files }),
    startScriptedModel(),
    startTap(stage.url, stage.answer),
  ]);
  onTestFinished(async () => {
    tap.stop();
    await model.stop();
    expectCommandsToWork(tap.writes());
  });
  const cwd = aFolder(FAST_TMPDIR);
  const env: Record<string, string> = {
    ...repository.env(tap.url),
    ...model.env(),
    REEVE_STORE: join(cwd, "reeve.db"),
  };
  let ahead = 0;
  const now = () => new Date(Date.now() + ahead);
  const command = (args: string[], host: Partial<Host> = {}) => reeve(args, { env, cwd }, { now, ...host });

  return {
    repository,
    model,
    tap,
    env,
    cwd,
    command,
    /** Runs the built binary again and again, killing it after each write, until a pass ends. Counts the kills. */
    async runKilledAtEachWrite(afterEachKill = async () => {}, isFatal = (_: Tapped) => true) {
      for (let kills = 0; kills < 20; kills++) {
        const { child, ended } = spawnReeve(["run", repository.slug], { env, cwd });
        tap.after = async (request) => {
          if (request.isWrite && isFatal(request) && child.kill("SIGKILL")) await ended;
        };
        const { code, signal, stdout, stderr } = await ended;
        if (code === 0) return kills;
        expect(signal, stdout + stderr).toBe("SIGKILL");
        await afterEachKill();
      }
      throw new Error("The writes never stop.");
    },
    /** One pass, which must end with that exit status. */
    async run(code = 0, ...flags: string[]) {
      const result = await command(["run", repository.slug, ...flags]);
      expect(result.code, result.stdout + result.stderr).toBe(code);
      return result;
    },
    /** Moves Reeve's clock. */
    wait(minutes: number) {
      ahead += minutes * 60_000;
    },
    loseStore() {
      env.REEVE_STORE = join(aFolder(FAST_TMPDIR), "reeve.db");
    },
    /** A small fix with a test, on which CI has passed. */
    async greenPull(pull: Partial<Parameters<StagedRepository["openPull"]>[0]> = {}) {
      const opened = await repository.openPull({ files: A_FIX, title: "Fix the width", ...pull });
      await opened.setCheck("ci", "success");
      return opened;
    },
  };
}
