const FENCE = /^[ \t>]{0,20}(`{3,}|~{3,})/;
const SPAN = /`[^`\n]+`/g;

/** A comment's source without its fenced blocks and code spans, where a bot repeats what an author wrote. */
export function withoutCode(source: string): string {
  let opening: string | undefined;
  const outside = source.split("\n").filter((line) => {
    const fence = FENCE.exec(line)?.[1];
    if (opening === undefined) opening = fence;
    else if (fence?.startsWith(opening)) opening = undefined;
    return opening === undefined && fence === undefined;
  });
  return outside.join("\n").replace(SPAN, "``");
}
