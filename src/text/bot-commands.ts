// Bots match a comment's raw text, code included, so Markdown escapes do not stop them.
// One sign of each trigger is swapped for its full-width form, which a person reads the same way.

/** Workflows often look for these with a plain substring search, so not even an address may hold one. */
const BOT_NAMES =
  "claude|codex|copilot|cursor|gemini|devin|dependabot|renovate|mergify|bors|homu|rustbot|coderabbit|" +
  "greptile|sourcery|openhands|kodiak|all-?contributors|github-actions|reeve|[\\w-]{0,39}bot\\b";
const MENTION = new RegExp(String.raw`@(?=${BOT_NAMES})|(?<![a-z0-9])@(?=\w)(?![\w.-]{1,100}/[\w*])`, "gi");

const SLASH_COMMANDS =
  "reeve|approve|lgtm|merge|automerge|close|reopen|hold|unhold|retest|test|ok-to-test|override|rebase|" +
  "squash|deploy|release|publish|backport|cherry-?pick|assign|label|lock|review|run|rerun|azp|gemini";
const KNOWN_SLASH_COMMAND = new RegExp(
  String.raw`(?<![\w./<*)\]}-])/(?=(?:${SLASH_COMMANDS})(?![a-z0-9]|[./]\w))`,
  "gi",
);
const LEADING_SLASH_COMMAND = /^([ \t]*)\/(?=\p{L}[\p{L}\p{N}_-]*(?:\s|$))/gmu;
const LEADING_SIGN_COMMAND =
  /^([ \t]*)([.!])(?=(?:deploy|noop|merge|release|publish|lock|unlock)(?:\s|$))/gim;
const NAMED_COMMAND =
  /\b(bors|homu|atlantis|digger|jenkins)(?=[:,]?\s+(?:r[-+=]|p=|(?:merge|try|retry|delegate|cancel|d|apply|plan|unlock|test|retest)\b))/gi;
const REVIEW_SHORTHAND = /(?<=(?:^|\s)r)(?:[+?](?=\s|$)|=(?=[@\w]))/gm;
const DECISION_COLON = /(decision[\s*_`]*):(?=[\W_]*(?:approve|request|reject|close|needs|$))/gi;

/** Harmless in a code span, but other programs fetch whatever looks like an image in the raw text. */
const IMAGE = /!(?=\[[^\]\n]{0,300}\]\()|<(?=img\b)/gi;

export const fullWidth = (sign: string) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0);

const entity = (char: string) => `&#${char.charCodeAt(0)};`;

/** The text with no mention, no image, no command for a bot, no comment marker and no `Decision:` line. */
export const disarm = (text: string) => swapped(text, fullWidth, (name) => `${name}\u00B7`);

/** The same for HTML, where a sign can be spelled so that it still shows as itself. */
export const disarmHtml = (html: string) =>
  swapped(html, entity, (name) => name.slice(0, -1) + entity(name.slice(-1)));

function swapped(text: string, swap: (sign: string) => string, swapName: (name: string) => string): string {
  return text
    .replace(REVIEW_SHORTHAND, swap)
    .replace(MENTION, swap)
    .replace(IMAGE, swap)
    .replace(KNOWN_SLASH_COMMAND, swap)
    .replace(LEADING_SLASH_COMMAND, (_, indent: string) => indent + swap("/"))
    .replace(LEADING_SIGN_COMMAND, (_, indent: string, sign: string) => indent + swap(sign))
    .replace(NAMED_COMMAND, swapName)
    .replace(DECISION_COLON, `$1${swap(":")}`)
    .replaceAll("<!--", `${swap("<")}!--`);
}
