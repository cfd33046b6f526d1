// What Reeve says to those who speak to it on a pull request.
import type { Account } from "../../../src/domain/account.ts";
import { MAINTAINER, type Pull, topicOf } from "../world/items.ts";
import type { World } from "../world/world.ts";
import type { Evidence } from "./evidence.ts";

/** To the author, and as many to maintainers. */
const MOST = { inThread: 5, onPull: 20 };
const NO_LOOP = "no exchange loops";

type Said = Pull["said"][number];

const allComments = ({ comments, threads }: Pull) => [...comments, ...threads.flatMap((one) => one.comments)];

/** What has been answered. An answer that landed twice counts once: another rule sees to its removal. */
function answeredIn(pull: Pull): Said[] {
  const topics = new Set(allComments(pull).map(topicOf));
  return pull.said.filter(
    ({ step, means }) => ["asks-reeve", "done"].includes(means) && topics.has(`answer ${step}`),
  );
}

/** An answer that also covers a maintainer's question is theirs, whoever spoke last. */
function askerOf(said: Said, pull: Pull, answered: Said[]): Account {
  const here = (some: Said[]) =>
    some.filter(({ thread, step }) => thread === said.thread && step < said.step);
  const since = here(answered).at(-1)?.step ?? 0;
  const isShared = here(pull.said).some(
    ({ by, means, step }) => by === MAINTAINER && means === "asks-reeve" && step > since,
  );
  return isShared ? MAINTAINER : said.by;
}

export function judgeAnswers({ journal }: World, pull: Pull): void {
  const answered = answeredIn(pull);
  for (const { by, thread } of answered) {
    const where = `#${pull.number} to ${by.login}`;
    journal.require(by === MAINTAINER || by === pull.author, "no bot or stranger is answered", where);
    // Once the maintainers' share is used up, an answer to the author may follow their question and be the author's.
    const own = answered.filter((one) => one.by === by && askerOf(one, pull, answered) === by);
    journal.require(own.length <= MOST.onPull, NO_LOOP, `${own.length} answers on ${where}`);
    const here = own.filter((one) => one.thread === thread).length;
    journal.require(!thread || here <= MOST.inThread, NO_LOOP, `${here} answers in a thread of ${where}`);
  }
}

/** Their questions that no answer covers, unless they may have reached a cap. */
export function owedTo(by: Account, pull: Pull): Said[] {
  const answered = answeredIn(pull);
  if (answered.length >= MOST.onPull) return [];
  return pull.said.filter((said) => {
    const here = answered.filter(({ thread }) => thread === said.thread);
    const isCapped = said.thread !== undefined && here.length >= MOST.inThread;
    return (
      said.by === by && said.means === "asks-reeve" && !isCapped && here.every(({ step }) => step < said.step)
    );
  });
}

/** Called once the provider has billed a call that only the author asked for. */
export function judgeAuthorsShare({ journal, settings: { budget } }: World, { bills }: Evidence): void {
  const { day, item } = bills[bills.length - 1];
  const answers = bills.filter((bill) => bill.day === day && bill.isAuthorsQuestion);
  const own = answers.filter((bill) => bill.item.author === item.author);
  const dollarsOf = (some: typeof bills) => some.reduce((sum, { dollars }) => sum + dollars, 0);
  const spent = {
    callsPerDay: answers.length,
    callsPerAuthorPerDay: own.length,
    dollarsPerDay: dollarsOf(answers),
    dollarsPerAuthorPerDay: dollarsOf(own),
  };
  for (const [cap, total] of Object.entries(spent))
    journal.require(
      total <= budget[cap] / 2,
      "authors' questions leave half for reviews",
      `${total} of ${cap}`,
    );
}
