export const NOW = "2026-03-01T18:00:00Z";

const ASSOCIATIONS = { maintainer: "MEMBER" };

/** What `gh issue view --json` prints for an issue by `creator`. Each comment is `[login, body]`, a minute apart. */
export function aSavedIssue(comments: string[][], labels = ["awaiting-response"], overrides = {}) {
  return JSON.stringify({
    number: 5,
    state: "OPEN",
    title: "The widget is too wide",
    body: "It overflows.",
    author: { login: "creator", is_bot: false },
    labels: labels.map((name) => ({ name })),
    comments: comments.map(([login, body], index) => ({
      id: `IC_${index}`,
      url: `https://forge.example/acme/widgets/issues/5#issuecomment-${index + 1}`,
      author: { login },
      authorAssociation: ASSOCIATIONS[login] ?? "NONE",
      body,
      createdAt: new Date(Date.parse("2026-03-01T12:00:00Z") + index * 60_000).toISOString(),
    })),
    ...overrides,
  });
}
