// Where a reply by mail stops being its writer's. All of these take trimmed lines.

const TAIL =
  /^(?:--|_{8,}|-{2,} ?(?:original|forwarded|原始).*|(?:from|von|de|发件人) ?[:：][^@<]*[@<].*|(?:sent (?:from|via|with)|get outlook for|envoyé de|enviado d(?:e|o|esde)|von meinem) [^,.!?]{1,40}\.?|(?:reply to this email directly|you are receiving this because).*)$/i;
export const SIGNATURE_LINE = /^(?:--|_{8,})$/;
const MAIL_FROM = /^\**(?:from|von|de|da|van|от|发件人|差出人) ?[:：]/i;
const MAIL_HEADER =
  /^\**(?:sent|date|to|subject|gesendet|envoyé|enviado|inviato|verzonden|отправлено|发送时间|送信日時) ?[:：]/i;
const ATTRIBUTION_START = /^(?:on|el|le|am|il|op|em|w dniu|在) .{0,20}\d|^\d{4}[年년]/i;
const ATTRIBUTION_END = /(?:wrote|escribió|écrit|scritto|escreveu|napisał\S*|写道|작성|>) ?[:：]$/i;
/** In any language, it has a date or a time, and ends with the sender's address or says "wrote". */
const ONE_LINE_ATTRIBUTION = /^(?=.*\d[:./]\d).*(?:@[^@\s]+>|\b(?:wrote|schrieb|schreef|skrev)\b.*) ?[:：]$/i;
const LONGEST_ATTRIBUTION = 200;

export const tailStart = (lines: string[]) => lines.findIndex((_, index) => startsTail(lines, index));

/** Where the old mail follows with no `>` before its lines, as Outlook sends it. -1 if it does not. */
export function unmarkedMailStart(lines: string[]): number {
  for (let index = 0; index < lines.length; index++) {
    if (SIGNATURE_LINE.test(lines[index] ?? "") || !startsTail(lines, index)) continue;
    let next = index + Math.max(1, attributionLength(lines, index));
    while (lines[next] === "") next++;
    if (!lines[next]?.startsWith(">")) return index;
    index = next;
  }
  return -1;
}

function startsTail(lines: string[], index: number): boolean {
  const line = lines[index] ?? "";
  return (
    TAIL.test(line) ||
    (MAIL_FROM.test(line) && MAIL_HEADER.test(lines[index + 1] ?? "")) ||
    attributionLength(lines, index) > 0
  );
}

/** How many lines "On Monday, someone wrote:" takes here. Mail programs wrap it. */
export function attributionLength(lines: string[], index: number): number {
  const first = lines[index] ?? "";
  if (first.length <= LONGEST_ATTRIBUTION && ONE_LINE_ATTRIBUTION.test(first)) return 1;
  const starts = ATTRIBUTION_START.test(first) || /^on .* wrote:$/i.test(first);
  return starts ? lines.slice(index, index + 3).findIndex((line) => ATTRIBUTION_END.test(line)) + 1 : 0;
}
