import { globMatcher } from "../../text/globs.ts";

/** True where set, false where unset, and undefined where the file says nothing. */
export type AttributeOf = (path: string) => boolean | undefined;

const ENTRY = /^(?:"((?:[^"\\]|\\.)*)"|(\S+))\s(.*)$/;

/** Reads one attribute of a root `.gitattributes`. As in git, the last line that matches decides. */
export function attributeReader(text: string, name: string): AttributeOf {
  const values = new Map([
    [name, true],
    [`${name}=true`, true],
    [`${name}=false`, false],
    [`-${name}`, false],
    [`!${name}`, undefined],
  ]);
  const entries = text.split("\n").flatMap((line) => {
    const [, quoted, bare, settings = ""] = ENTRY.exec(line.trim()) ?? [];
    const pattern = quoted ?? bare;
    const setting = settings.split(/\s+/).findLast((word) => values.has(word));
    if (!pattern || !setting || !namesFiles(pattern)) return [];
    return [{ matches: globMatcher([globOf(pattern)]), value: values.get(setting) }];
  });
  return (path) => entries.findLast(({ matches }) => matches(path))?.value;
}

/** Git gives no attributes through a comment, a macro's definition, a negation or a folder's name. */
const namesFiles = (pattern: string) => !/^(#|!|\[attr\])|\/$/.test(pattern);

/** Git knows no braces or groups, and looks for a pattern without a slash in every folder. */
function globOf(pattern: string): string {
  const glob = pattern
    .replace(/\\.|[(){}|]/g, (found) => (found.length === 1 ? `\\${found}` : found))
    .replaceAll("[!", "[^")
    .replace(/\/\*\*$/, "/**/*");
  return pattern.includes("/") ? glob.replace(/^\/(!?)/, (_, bang) => (bang ? "\\!" : "")) : `**/${glob}`;
}
