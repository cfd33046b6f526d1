import { baseName, extensionOf, isCode, isProse } from "../../../domain/file-kinds.ts";
import type { Git } from "./git.ts";

/** Source that is not program code. SQL, HTML and notebooks are as often dumps and exports. */
const OTHER_SOURCE = /^(sh|bash|ps1|css|scss|sass|less|proto|graphql)$/;
/** Code or notes by their type, but by custom where one machine's credentials are kept. */
const PRIVATE_NAME =
  /(^|[./])(secrets?|credentials?|creds|passwords|(api[_-]?)?keys|(set)?env|local[_-]?(settings|config)|(settings|config)[._-]local|wp-config|private)[./]|\.local\./i;
/** As in `db-credentials.js` and `secrets_prod.py`. The singular is mostly the subject of ordinary code. */
const PRIVATE_WORD = /(^|[./_-])(secrets|credentials|creds|passwords|api[_-]?keys)[._-][^/]*$/i;
const HIDDEN = /(^|\/)\./;

/** Neither tracked nor ignored. A repository within this one ends in a slash. */
export function untrackedPaths(git: Git): Promise<string[]> {
  return git.records(["ls-files", "-z", "--others", "--exclude-standard"]);
}

/**
 * Whether an untracked file may go to a model: nobody has yet chosen to share it, and masks miss most
 * passwords and all personal data. Its folder proves nothing, as `tests/` may hold a copy of real data.
 */
export function isPlainlyShareable(path: string): boolean {
  if ([HIDDEN, PRIVATE_NAME, PRIVATE_WORD].some((name) => name.test(path))) return false;
  const isDocs = isProse(path) && !/^history(\.txt)?$/.test(baseName(path));
  return isCode(path) || isDocs || OTHER_SOURCE.test(extensionOf(path));
}
