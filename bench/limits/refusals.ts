import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { addedFile, codeLines, manyFiles, times } from "../../test/support/large-inputs.ts";
import { aFile, aFolder } from "../scratch.ts";
import { onGitHub } from "./dimensions.ts";
import { ensure, measure, start } from "./measure.ts";

const heapMiB = 256;
const TOO_LARGE = "larger than";
const MEGABYTE = codeLines(21_000);
const PARTS = 400;

function* hugeDiff() {
  for (let part = 0; part < PARTS; part++) yield addedFile(`src/part${part}.ts`, MEGABYTE);
}

async function fromFile() {
  const file = aFile("");
  await writeFile(file, hugeDiff());
  return measure(["review", "--diff", file], 2, TOO_LARGE, { heapMiB });
}

async function fromWorkingTree() {
  const cwd = aFolder();
  const git = (...args: string[]) => execFileSync("git", args, { cwd, env: { PATH: process.env.PATH } });
  git("init", "--quiet", "--initial-branch=main");
  git(
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "commit",
    "--allow-empty",
    "-m",
    "Start",
  );
  await Promise.all(times(PARTS, (part) => writeFile(join(cwd, `part${part}.ts`), MEGABYTE)));
  return measure(["review"], 2, TOO_LARGE, { cwd, heapMiB });
}

const PATCH = addedFile("a", MEGABYTE.slice(0, 135_000)).replace(/^.*?(?=@@)/s, "");
const withLargePatches = (page: Buffer) =>
  JSON.stringify(JSON.parse(String(page)).map((file: object) => ({ ...file, patch: PATCH })));

/** 3,000 files on the fake GitHub, behind a proxy that makes 400 MB of their diff, and of their listed patches. */
const fromForge = () =>
  onGitHub(async ({ repository, env }) => {
    const pull = await repository.openPull({ files: manyFiles(3_000), title: "Fix a typo" });
    await pull.setCheck("ci", "success");
    const proxy = createServer(async (request, response) => {
      const { method, url = "", headers } = request;
      if (headers.accept?.endsWith(".diff")) return void Readable.from(hugeDiff()).pipe(response);
      const body = method === "GET" ? undefined : await buffer(request);
      const sent = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
      const reply = await fetch(env.GITHUB_API_URL + url, { method, headers: sent, body });
      const bytes = Buffer.from(await reply.arrayBuffer());
      const isList = reply.status === 200 && /\/pulls\/\d+\/files/.test(url);
      response
        .writeHead(reply.status, Object.fromEntries(reply.headers))
        .end(isList ? withLargePatches(bytes) : bytes);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const GITHUB_API_URL = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const ended = start(["run", repository.slug], { env: { ...env, GITHUB_API_URL }, heapMiB }).ended;
    const measured = await ended.finally(() => proxy.close().closeAllConnections());
    const { state, verdict, reeveComments } = await pull.view();
    ensure(
      state === "open" &&
        verdict?.state !== "success" &&
        /the diff (?:is larger|has more) than/.test(reeveComments.join()),
      measured,
    );
    return measured;
  });

export const REFUSALS = [
  { name: "400 MB refused: file", run: fromFile },
  {
    name: "400 MB refused: standard input",
    run: () => measure(["review", "--diff", "-"], 2, TOO_LARGE, { stdin: hugeDiff(), heapMiB }),
  },
  { name: "400 MB refused: working tree", run: fromWorkingTree },
  { name: "400 MB refused: forge", run: fromForge },
];
