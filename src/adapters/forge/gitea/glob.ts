const TOKEN = /\\.|\*+|\[[^\]]+\]|./gs;

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/**
 * The globs of Gitea's branch protection. They differ from a shell's: parentheses are plain text, as in
 * `ci / test (push)`, and `*` stops only at the given separators. A malformed glob matches nothing.
 */
export function giteaGlob(glob: string, separators = ""): (text: string) => boolean {
  const one = `[^${separators}]`;
  let depth = 0;
  const source = glob.replace(TOKEN, (token) => {
    if (token.startsWith("*")) return token === "*" ? `${one}*` : ".*";
    if (token === "?") return one;
    if (token.length > 2 && token.startsWith("[")) return token.replace(/^\[!/, "[^");
    if (token === "{") {
      depth++;
      return "(?:";
    }
    if (token === "}" && depth > 0) {
      depth--;
      return ")";
    }
    return token === "," && depth > 0 ? "|" : literal(token.slice(-1));
  });
  try {
    const expression = new RegExp(`^${source}$`, "s");
    return (text) => expression.test(text);
  } catch {
    return () => false;
  }
}
