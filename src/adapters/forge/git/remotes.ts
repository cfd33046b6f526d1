import type { Git } from "./git.ts";

/** `host` has a port only for HTTP: that of SSH says nothing about the web interface. */
export type Remote = { name: string; host: string; path: string; isSsh?: true };

const FETCH_LINE = /^(\S+)\t(.+) \(fetch\)/;
/** A host of one letter is a Windows drive. */
const SCP_LIKE = /^(?:[^/]*@)?([^/:@]{2,}):(?!:)(.+)$/;
const FIRST = ["upstream", "origin"];

export async function remotesOf(git: Git): Promise<Remote[]> {
  const lines = (await git.text(["remote", "--verbose"])).split("\n");
  const remotes = lines.flatMap((line) => {
    const [, name, url] = FETCH_LINE.exec(line) ?? [];
    const address = url && addressOf(url);
    return name && address ? [{ name, ...address }] : [];
  });
  const rank = ({ name }: Remote) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  return remotes.sort((one, other) => rank(one) - rank(other));
}

/** Undefined for a remote on the local disk. */
function addressOf(url: string): Omit<Remote, "name"> | undefined {
  const [host, location] = url.includes("://") ? splitUrl(url) : (SCP_LIKE.exec(url)?.slice(1) ?? []);
  const path = location
    ?.split("/")
    .filter(Boolean)
    .join("/")
    .replace(/\.git$/, "");
  return host && path
    ? { host: host.toLowerCase(), path, ...(!/^https?:/i.test(url) && { isSsh: true }) }
    : undefined;
}

function splitUrl(url: string): string[] {
  if (!URL.canParse(url)) return [];
  const { protocol, host, hostname, pathname } = new URL(url);
  return [protocol.startsWith("http") ? host : hostname, pathname];
}
