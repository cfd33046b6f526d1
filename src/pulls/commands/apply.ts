import { isMaintainer, isSameAccount } from "../../domain/account.ts";
import { isFromAuthorsFork } from "../../domain/pull.ts";
import { isBare } from "../../engine/commands.ts";
import { suggestionOf } from "../../review/suggestion.ts";
import { isDistrusted } from "../admission.ts";
import { accepted, type CommandFacts, FINDING_ID, type NewCommand, type PullCommand } from "./command.ts";

/** For the author, and as many for the maintainers. Each can cost a review. */
const MAX_APPLIES = 20;
const MAX_IDS = 50;

export const apply: PullCommand = {
  name: "apply",
  usage: "[ID…]",
  keywords: ["all", "and", "this", "it", "please", "thanks"],
  help: "Commit suggested changes to the branch: those named, the one in whose thread it is given, or else all.",
  details:
    "It commits only what was on show for the reviewed head, and gives the patch where Reeve [does not push](fix.md). An author without write access needs the branch in their own fork, and must not be blocked or untrusted; each side can ask 20 times.",
  isOpenToAuthor: true,
  refusal,
  stored: (command) => ({ argument: idsIn(command).join(" "), findings: [] }),
};

/** None means all. */
function idsIn({ argument, inThreadOf }: NewCommand): string[] {
  const words = argument.toLowerCase();
  const named = [...new Set(words.match(FINDING_ID))];
  return named.length > 0 || !inThreadOf || /\ball\b/.test(words) ? named : [inThreadOf];
}

function refusal(command: NewCommand, { pull, record, trust }: CommandFacts): string | undefined {
  const ids = idsIn(command);
  // Read loosely, "all except ID" or a mistyped id would commit what nobody asked for.
  const rest = command.argument.toLowerCase().replace(FINDING_ID, "");
  const isMixed = ids.length > 0 && /\ball\b/.test(rest);
  if (!isBare(command, apply) || /[\da-f]{7}/.test(rest) || isMixed || ids.length > MAX_IDS)
    return "only the ids of findings may follow it, each of eight characters";
  const isByAuthor = isSameAccount(command.comment.author, pull.author);
  if (isByAuthor && trust && isDistrusted({ trust }))
    return "on this pull request, another person with write access has to ask for it";
  if (!isMaintainer(command.permission) && !isFromAuthorsFork(pull))
    return "the branch is not in a fork of yours, so a maintainer has to ask for it";
  if (command.isInThread && !command.inThreadOf && ids.length === 0)
    return "Reeve applies only its own suggestions, and this thread is someone else's";
  if (accepted(record, "apply").filter((one) => one.isByAuthor === isByAuthor).length >= MAX_APPLIES)
    return `it has been given ${MAX_APPLIES} times here; make further changes by hand`;
  // Every command from before the last look is in the record, so this one came after Reeve saw that head.
  if (record.seen?.head !== pull.head || record.decided?.subject.head !== pull.head)
    return "the suggestions were not made for the present commit; repeat it once Reeve has reviewed that";

  const open = record.decided.findings.filter(({ id }) => ids.length === 0 || ids.includes(id));
  const unknown = ids.find((id) => !open.some((finding) => finding.id === id));
  if (unknown) return `there is no open finding ${unknown}`;
  if (open.some(suggestionOf)) return undefined;
  return ids.length === 1
    ? `finding ${ids[0]} has no suggested change`
    : "there is no suggested change to apply";
}
