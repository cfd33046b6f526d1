import { isUtf8 } from "node:buffer";
import type { ReadFile } from "../../domain/change.ts";
import type { Edit } from "../../domain/edit.ts";
import { codeBlock, exactBlock } from "../../text/markdown-safe.ts";
import type { Mask } from "../../text/secrets.ts";
import { diffOf } from "../../text/unified-diff.ts";
import { shortCommit } from "../../text/words.ts";

const MAX_LINES = 2_000;
/** With the rest of a reply, it stays under GitHub's 65,536 characters. */
const MAX_LENGTH = 50_000;
const TOO_LARGE = "The patch is too large for a comment.";

/** Markdown with a patch that `git apply` takes, or else with why there is none. */
export async function patchText(
  { head, edits }: { head: string; edits: Edit[] },
  read: ReadFile,
  mask: Mask,
): Promise<string> {
  const files = [];
  for (const edit of edits) {
    const bytes = await read(edit.path);
    if (bytes && !isUtf8(bytes)) return "There is no patch, because one of its files is not UTF-8 text.";
    files.push({ ...edit, original: bytes ? Buffer.from(bytes).toString() : null });
  }
  const [whole, bare] = [diffOf(files, MAX_LINES)?.diff, diffOf(files, MAX_LINES, 0)?.diff];
  if (whole === undefined || bare === undefined || bare.length > MAX_LENGTH) return TOO_LARGE;

  // The lines around a change may hold a secret, or what a comment cannot show.
  const forms = [];
  if (whole.length <= MAX_LENGTH && (await mask(whole)) === whole)
    forms.push({ diff: whole, apply: "git apply" });
  const masked = await mask(bare);
  if (masked === bare) forms.push({ diff: bare, apply: "git apply --unidiff-zero" });
  const how = (what: string, command: string) =>
    `To make the change yourself, save ${what} as \`reeve.patch\` and run \`${command}\` at ${shortCommit(head)}:`;
  const texts = [
    ...forms.map(({ diff, apply }) => {
      // A copied block may lose its last line end. The empty line stands in for that, and git passes over it.
      const block = exactBlock(diff, "diff");
      return block && `${how("this", `${apply} reeve.patch`)}\n\n${block}`;
    }),
    ...forms.map(({ diff, apply }) => {
      const block = exactBlock(
        Buffer.from(diff)
          .toString("base64")
          .replace(/.{76}(?!$)/g, "$&\n"),
        "",
      );
      const steps = how("the encoded copy below", `base64 -d < reeve.patch | ${apply}`);
      return (
        block &&
        `${codeBlock(diff, "diff")}\n\nA comment alters some characters of this patch. ${steps}\n\n${block}`
      );
    }),
    `This shows the change, but it is altered to be safe in a comment, so make it by hand:\n\n${codeBlock(masked, "diff")}`,
  ];
  return texts.find((text) => text && text.length <= MAX_LENGTH) ?? TOO_LARGE;
}
