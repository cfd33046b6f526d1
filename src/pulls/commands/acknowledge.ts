import { acknowledgeStoreLoss } from "../store-loss.ts";
import { type PullCommand, whyNoSignOff } from "./command.ts";

export const acknowledge: PullCommand = {
  name: "acknowledge",
  help: "Let Reeve merge again, after its store was lost or a train's merge gave the wrong tree.",
  details:
    "It covers the whole repository, or the train's branch. On their own pull request only an admin can give it.",
  // A new store finds all the old comments new.
  refusal: (command, facts) =>
    facts.record.seen ? whyNoSignOff(command, facts) : "it may be about an earlier loss; repeat it",
  onAccepted: acknowledgeStoreLoss,
};
