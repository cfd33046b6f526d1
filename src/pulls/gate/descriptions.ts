type Description = { asks: string; lifts: string };

const APPROVE = "A maintainer's `/reeve approve`";

/** Each condition by the name that `reeve explain` shows. docs/gate.md is made from these, and a test wants one for each. */
export const CONDITION_DESCRIPTIONS: Record<string, Description> = {
  open: {
    asks: "The pull request is open, and is not a draft.",
    lifts: "Marking it ready, or reopening it.",
  },
  approved: {
    asks: "Reeve's [review](review.md) approves this commit for this target. A push, a new target or an edited title or description voids an approval.",
    lifts: `A push that mends the findings, \`/reeve dismiss\`, or \`/reeve approve\`. An objection outlasts a push that leaves the changed lines as they were, and follows the commit into a new pull request.`,
  },
  "same-head": {
    asks: "Every other open pull request with this head is approved too, because a check belongs to a commit.",
    lifts: "The other one is approved or closed.",
  },
  checks: {
    asks: "Every check has passed and every required one has reported. A workflow run that awaits approval, could not start or has jobs to come is unfinished.",
    lifts:
      "The check passes, or is named in `merge.ignoreChecks`. `/reeve approve` lifts no failed check, unless a later run skipped that job.",
  },
  ci: {
    asks: "At least one check really ran. Skipped and neutral checks are no evidence, and on a change to code neither are those whose names say that they run none, such as a CLA or a labeller.",
    lifts:
      "A check that runs, or `merge.noCi` where there is no CI. If checks reported but tested nothing, also `/reeve approve`.",
  },
  tested: {
    asks: "CI has tested what would land, as the next four rows say. A check does not count if it began before the target was changed, or ran for an earlier pull request with this head.",
    lifts: "For a check that does not count, a new run or `/reeve approve`.",
  },
  "expected-checks": {
    asks: "No usual check is missing. Reeve expects those of this pull request's last 25 heads and of the last five that merged into its target, or else the target's own.",
    lifts:
      "The check reports, or CI stays silent for 30 minutes (10 if a merged pull request lacked it too). It takes a pass or `/reeve approve` if it last failed, passed before Reeve's update, or passed on all five while its service ran nothing here.",
  },
  target: {
    asks: "No check fails on the target branch. A failure stands until that check passes, or for five commits.",
    lifts:
      "The check passes on the target, or on this pull request once that is up to date. So does `/reeve approve` given after the failure, or `merge.ignoreChecks`.",
  },
  "up-to-date": {
    asks: "CI has seen the target as it is now. This is not asked with a merge queue or a train, if either side changed only prose, with `merge.noCi` and no passed check, or with `merge.upToDate: false`.",
    lifts:
      "Reeve updates one branch of a target at a time, and approvals carry over if the patch stays the same. It asks the author where it may not push, runs on a job's own token, only recommends merging, or the branch serves more than this pull request.",
  },
  "live-target": {
    asks: "The target is not a branch whose own pull request has ended, where the change would go no further.",
    lifts: "Another target, naming the branch in `merge.branches`, or a later `/reeve approve`.",
  },
  hold: {
    asks: "No `/reeve hold` or `/reeve stop` stands.",
    lifts: "`/reeve unhold`. Neither a push nor `/reeve approve` does.",
  },
  fix: { asks: "No [`/reeve fix`](fix.md) is at work on it.", lifts: "The fix ends." },
  reviews: {
    asks: "No maintainer, installed App or login in `readiness.bots` requests changes in their last decisive review.",
    lifts: "They approve, or the review is dismissed. A push does not.",
  },
  comments: {
    asks: "All that maintainers, Apps and `readiness.bots` wrote has been [read](status.md), none of it objects, and the author has not asked to wait. No unresolved thread on current code, hold label or tag such as `[WIP]` in the title stands.",
    lifts:
      "Its writer approves or withdraws it, a bot's next report is clear, or someone other than the author resolves the thread. `/reeve approve` lifts prose, a bot's report and unread text; a label or a tag has to be removed.",
  },
  questions: {
    asks: "No maintainer waits for an answer from Reeve, and no answer has admitted a grave defect that the review missed.",
    lifts:
      "The answer, or a later `/reeve approve`. An admitted defect outlasts a push, and takes a maintainer's later approval.",
  },
  branch: {
    asks: "`merge.branches` allows the target. [Production branches](policy.md#production-branches) such as `main` must be named in full.",
    lifts: "Naming it there, or a merge by hand.",
  },
  conflicts: { asks: "The forge reports no conflict.", lifts: "A push that resolves it." },
  protection: {
    asks: "Branch protection is satisfied. Reeve never bypasses it, even with an admin's token.",
    lifts: "Whatever the protection asks for. `abilities.approve` lets Reeve give one approving review.",
  },
  conversation: {
    asks: "Where branch protection requires it, every thread is resolved, outdated ones and strangers' too.",
    lifts:
      "The author or a maintainer resolves it. Reeve resolves its own threads on findings that do not block, once nothing else holds the merge.",
  },
  stack: {
    asks: "It would merge no other pull request, and does not target another's branch. Lasting branches, such as `develop`, `release/*` and those named in `merge.branches`, do not count.",
    lifts:
      "The one below it merges, and this one is retargeted. Only its author can rebase one of GitHub's stacks that has fallen behind.",
  },
  queue: {
    asks: "GitHub's merge queue has not turned this commit down, and Reeve does not run on a job's own token, whose entries start no CI.",
    lifts: "A push, or a maintainer queues it. An App or a personal token lets Reeve queue.",
  },
  limits: { asks: "It may merge with no person, as the next four rows say.", lifts: `${APPROVE}.` },
  tier: {
    asks: "The author is not blocked, and their [tier](trust.md) is `merge.minTier` or above.",
    lifts: `${APPROVE}.`,
  },
  size: { asks: "It is within `merge.maxLines` and `merge.maxFiles`.", lifts: `${APPROVE}.` },
  paths: {
    asks: "It touches neither `merge.sensitivePaths` nor the [built-in ones](policy.md#built-in-sensitive-paths).",
    lifts: `${APPROVE}.`,
  },
  owners: {
    asks: "For each file in [CODEOWNERS](policy.md#codeowners), an owner has approved this commit, or opened it from this repository or their own fork.",
    lifts:
      "An owner's approving review, or `/reeve approve`. Only the command works for an owner named by e-mail, or for a team that the token cannot read.",
  },
  "own-fix": {
    asks: "If Reeve wrote it or committed to it, a person with write access has approved this commit. A later push or rebase does not end that need.",
    lifts:
      "An approving review, or `/reeve approve`. `fix.needsApproval: false` drops it, except for a revert.",
  },
  rules: {
    asks: "Each of your `merge.rules` that applies is met; they show by their own names. If Reeve cannot tell whether one applies, it has to be met.",
    lifts:
      "What the rule requires. `/reeve approve` counts as one person's approval, and the author, bots and Reeve never count.",
  },
  freeze: {
    asks: "No window of `merge.freeze` is in force. From five minutes before one, Reeve also takes its entries out of GitHub's merge queue.",
    lifts: "The window ends, or a maintainer merges by hand. `/reeve approve` does not.",
  },
  store: {
    asks: "The [store](storage.md), which knows whom you blocked, was not lost.",
    lifts: "Restoring it, or `/reeve acknowledge`.",
  },
  "daily-cap": { asks: "Reeve has made fewer than `merge.maxPerDay` merges today.", lifts: "Midnight UTC." },
  train: {
    asks: "With `merge.train`, a train has passed with this commit, and it is next to merge. A change to a sensitive path gets a train to itself.",
    lifts:
      "A green train. One that failed alone boards again after a push or `/reeve retry`, and one from a fork, Dependabot or AGit boards once a maintainer has approved that commit.",
  },
};
