/** The words of any forge, and then the start of an issue's number, its address, or an outside tracker's key. */
const CLOSING =
  /\b(clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?)(:?) (?= {0,20}(?:issues? {1,20})?(?:[\w./-]{0,255}#\d|https?:|\[issue:|[A-Z][A-Z\d_]{1,50}-\d))/gi;

/** For a description or a commit's message. GitLab closes an issue by the raw text, code included, but only after a plain space. */
export const closingNothing = (text: string) => text.replace(CLOSING, "$1$2\u00A0");
