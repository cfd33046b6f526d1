import { gzipSync } from "node:zlib";
import { Header, Pax } from "tar";
import { attributeIn } from "./diffs.ts";
import type { FakeGitHub } from "./fake.ts";
import type { Commit } from "./git.ts";

const BLOCK = 512;

/** The host that archives are downloaded from. It must never be sent a token. */
export function serveArchive({ world, violations }: FakeGitHub, request: Request): Response {
  if (request.headers.has("authorization")) violations.push("a token was sent to the download host");
  const commit = world.git.commits.get(new URL(request.url).pathname.slice(1));
  if (!commit) return new Response(null, { status: 404 });
  return new Response(gzipSync(tarOf(commit)), { headers: { "content-type": "application/x-gzip" } });
}

/** As `git archive` makes it, with the commit's own attributes obeyed. */
export function tarOf(commit: Commit): Buffer {
  const isIgnored = attributeIn(commit, ["export-ignore"]);
  const isExpanded = attributeIn(commit, ["export-subst"]);
  const entries = [...commit.files]
    .filter(([path, { mode }]) => mode.startsWith("100") && !isIgnored(path))
    .flatMap(([path, { bytes }]) =>
      entryOf(
        `project/${path}`,
        isExpanded(path) ? Buffer.from(String(bytes).replaceAll("$Format:%H$", commit.sha)) : bytes,
      ),
    );
  return Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)]);
}

function entryOf(path: string, bytes: Buffer): Buffer[] {
  const header = Buffer.alloc(BLOCK);
  const needsPax = new Header({ path, size: bytes.length, type: "File", mode: 0o644 }).encode(header);
  const padding = Buffer.alloc((BLOCK - (bytes.length % BLOCK)) % BLOCK);
  return [...(needsPax ? [new Pax({ path }).encode()] : []), header, bytes, padding];
}
