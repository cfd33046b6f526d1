import { expect, test } from "vitest";
import { aComment } from "../../test/support/pulls.ts";
import { SAYS_NOTHING } from "../comments/replies/reading.ts";
import { Policy } from "../policy/schema.ts";
import { withSettledKey } from "./messages.ts";
import { nextStep } from "./next.ts";
import { keyOfText } from "./readings.ts";

const AT = "2026-03-01T12:00:00Z";
const POLICY = Policy.parse({ commentHandling: { maxCommentCount: 5 } });

const said = (role, id, reading, login = role) => ({
  role,
  reading,
  comment: aComment("Some words.", login, { id, createdAt: AT }),
});
const creator = (id, reading) => said("creator", id, reading);
const other = (id, reading, login = "ada") => said("bystander", id, reading, login);
const reeve = (kind, to = "issue") => ({ ...said("reeve", `re-${to}`), mark: { kind, to } });
const resume = { ...said("maintainer", "resume"), command: "resume" };

const [ASKS, CHATS, SETTLES] = [{ needsAnswer: true }, {}, { isSettled: true }];
const [PERSON, FLAW] = [{ wantsPerson: true }, { isVulnerability: true }];
const asked = reeve("asks");
const noted = { ...asked, comment: { ...asked.comment, body: withSettledKey("", keyOfText(creator("1"))) } };
const asides = [other("1", ASKS), reeve("aside", "1"), other("2", ASKS), reeve("aside", "2")];
const turns = [creator("a", ASKS), reeve("asks", "a"), creator("b", ASKS), reeve("asks", "b")];
const [DONE, BARE] = [{ labels: ["completed"] }, { labels: [] }];
const CLOSED = { isOpen: false, isClosedByCreator: true };
const NEW_STORE = { readSince: "2026-03-03T12:00:00Z" };

/** As in "reply 2 aside", or "read 2" where it would be a guess. */
function next(messages, change) {
  const readings = messages.flatMap((one) =>
    one.reading ? { ...SAYS_NOTHING, ...one.reading, key: keyOfText(one) } : [],
  );
  const conversation = { isOpen: true, labels: ["awaiting-response"], messages, readings, ...change };
  const step = nextStep(conversation, POLICY, new Date(AT));
  if (step.guessed) return `read ${step.guessed.comment.id}`;
  const { to, ending, isAside, isVulnerability } = step;
  return [step.next, to, ending, isAside && "aside", isVulnerability && "private"].filter(Boolean).join(" ");
}

test.each([
  ["a new comment is read first", [asked, creator("1")], "read 1"],
  ["the reading settles it", [asked, creator("1", SETTLES)], "complete settled"],
  ["small talk keeps it settled", [asked, creator("1", SETTLES), creator("2", CHATS)], "complete settled"],
  ["a later complaint does not", [asked, creator("1", SETTLES), creator("2", ASKS)], "reply 2"],
  ["a promise to try gets no reply", [asked, creator("1", CHATS)], "wait"],
  ["a flaw outranks thanks", [asked, creator("1", FLAW), creator("2", SETTLES)], "reply 2 private"],
  ["what the reply notes as settled is not read again", [noted, creator("1")], "ignore settled", DONE],
  ["what follows that is", [noted, creator("1"), creator("2")], "read 2", DONE],
  ["a new store leaves an old ending alone", [asked, creator("1")], "ignore", { ...DONE, ...NEW_STORE }],
  ["and an old question from someone else", [asked, other("1")], "wait", NEW_STORE],
  ["but not a creator who is waiting", [asked, creator("1")], "read 1", NEW_STORE],
  ["a wish for a person after triage", [reeve("acknowledges"), creator("1", PERSON)], "hand-over 1", BARE],
  ["a flaw after triage", [reeve("acknowledges"), creator("1", FLAW)], "reply 1 private", BARE],
  ["anything else after triage", [reeve("acknowledges"), creator("1", ASKS)], "ignore", BARE],
  ["resume answers", [asked, creator("1", PERSON), reeve("hands-over", "1"), resume], "reply resume", DONE],
  [
    "resume lifts a pointer",
    [asked, creator("1", FLAW), reeve("security", "1"), resume],
    "reply resume",
    DONE,
  ],
  ["resume triages what was kept private", [reeve("security"), resume], "triage resume", BARE],
  ["a precaution leaves triage owed", [reeve("precaution")], "triage issue", BARE],
  ["a second person's question", [asked, other("1", ASKS)], "reply 1 aside"],
  ["several get one answer", [asked, other("1", ASKS), other("2", ASKS)], "reply 2 aside"],
  ["and only one", [asked, other("1", ASKS), other("2", ASKS), reeve("aside", "2")], "wait"],
  [
    "each their own",
    [asked, other("1", ASKS), other("2", ASKS, "bob"), reeve("aside", "1")],
    "reply 2 aside",
  ],
  ["the creator goes first", [asked, other("1"), creator("2", ASKS)], "reply 2"],
  ["others neither settle nor hand over", [asked, other("1", SETTLES), other("2", PERSON)], "wait"],
  ["nor reopen", [asked, other("1", ASKS)], "ignore", DONE],
  ["with half of the replies used, they are not even read", [asked, ...asides, other("3")], "wait"],
  ["and the rest are the creator's", [asked, ...asides, creator("3", ASKS)], "reply 3"],
  ["as is the last", [asked, ...turns, asides[0], asides[1], other("3")], "wait"],
  ["all replies share one cap", [asked, ...asides, ...turns, creator("3", ASKS)], "hand-over 3"],
  ["closed by its creator, it is settled", [asked], "ignore settled", CLOSED],
  ["unless a maintainer had joined", [asked, said("maintainer", "1")], "ignore stepped-back", CLOSED],
])("%s", (_name, messages, expected, change = {}) => {
  expect(next(messages, change)).toBe(expected);
});
