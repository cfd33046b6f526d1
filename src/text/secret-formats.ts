/** Where a secret lies in a text, and what it is, as in "an npm token". */
export type SecretSpan = { start: number; end: number; kind: string };

/** Each pattern's one group is the part that the issuer picks at random. */
const FORMATS: [kind: string, pattern: RegExp][] = [
  ["an AWS access key id", /(?:AKIA|ASIA|ABIA|ACCA)([A-Z0-9]{16})(?![A-Za-z0-9+/])/],
  ["a GitHub token", /gh[pousr]_([A-Za-z0-9]{30,255})/],
  ["a GitHub token", /ghs_\d{1,12}_(eyJ[\w.-]{40,2000})/],
  ["a GitHub token", /github_pat_(\w{50,255})/],
  ["a GitLab token", /gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent)-([\w-]{20,300}(?:\.[\w-]{2,20}){0,2})/],
  ["a Slack token", /(?:xox[abeprs]|xapp)-(\d[A-Za-z0-9-]{20,250})/],
  ["a Slack webhook", /hooks\.slack\.com\/services\/T\w{6,12}\/B\w{6,12}\/(\w{20,40})/],
  ["a Discord webhook", /discord(?:app)?\.com\/api\/webhooks\/\d{15,22}\/([\w-]{60,80})/],
  ["a Stripe live key", /[sr]k_live_([A-Za-z0-9]{20,250})/],
  ["a webhook signing secret", /whsec_([A-Za-z0-9+/]{32,100})/],
  ["a Google API key", /AIza([\w-]{35})(?![\w-])/],
  ["a Google OAuth secret", /(?:GOCSPX-|ya29\.)([\w-]{28,2000})/],
  ["an Anthropic key", /sk-ant-[a-z]{2,8}\d\d-([\w-]{32,250})/],
  ["an OpenAI key", /sk-(?:proj|svcacct|admin)-([\w-]{32,250})/],
  ["an OpenAI key", /sk-(?!1234|abc)([A-Za-z0-9]{32,64})(?![\w-])/],
  ["an OpenRouter key", /sk-or-v1-([a-f0-9]{64})/],
  ["a Groq key", /gsk_([A-Za-z0-9]{48,60})/],
  ["an npm token", /npm_([A-Za-z0-9]{36,40})\b/],
  ["an npm token", /_authToken=([0-9a-f]{8}-[0-9a-f-]{27})/],
  ["a PyPI token", /pypi-Ag[A-Za-z0-9]{10}([\w-]{40,1000})/],
  ["a Hugging Face token", /hf_([A-Za-z0-9]{34,40})\b/],
  ["a SendGrid key", /SG\.([\w-]{20,24}\.[\w-]{39,50})/],
  ["a Shopify token", /shp(?:at|ca|pa|ss)_([a-fA-F0-9]{32})/],
  ["a DigitalOcean token", /do[por]_v1_([a-f0-9]{64})/],
  ["a Docker Hub token", /dckr_pat_([\w-]{27,64})/],
  ["a Vault token", /hv[sb]\.([\w-]{24,400})/],
  ["an age secret key", /AGE-SECRET-KEY-1([A-Z0-9]{58})/],
];

/** A token starts a word, though the word may follow a written `\n` or an encoded `%3D`. */
const WORD_START = String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-F]{2}))`;
const MATCHERS = FORMATS.map(([kind, { source }]) => ({
  kind,
  pattern: new RegExp(WORD_START + source, "g"),
}));
/** One pass that clears most texts, in place of one for each format. */
const ANY_FORMAT = new RegExp(FORMATS.map(([, { source }]) => source).join("|"));

const PLACEHOLDER_WORD =
  /example|placeholder|change[-_]?me|redacted|dummy|sample|replace[-_]?(?:me|this|with)|not[-_]?(?:a[-_]?)?real|(?:^|[^a-z])(?:your|fake|mock|insert|todo)(?![a-z])|[-_]here$|x{5}|\*{3}|\.{3}|\u2026/i;

export function formattedSecrets(text: string): SecretSpan[] {
  if (!ANY_FORMAT.test(text)) return [];
  return MATCHERS.flatMap(({ kind, pattern }) =>
    [...text.matchAll(pattern)]
      .filter(([, random = ""]) => !isPlaceholder(random))
      .map((match) => ({ start: match.index, end: match.index + match[0].length, kind })),
  );
}

/** Whether a person made the value up to stand for a secret. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER_WORD.test(value) || /0{8}/.test(value) || new Set(value).size < 3;
}
