import { cureIn, type OwnReview, type Quote } from "../../../pulls/status/report.ts";
import { issueOf, oneLine, type Shown } from "./shown.ts";

export function statusJson(report: Shown) {
  const { priority, ready, pull, recommendation, move, comments, notKnown, notes, nextSteps } = report;
  return {
    priority,
    ready,
    blockers: report.blockers.map((blocker) => ({
      priority: blocker.priority,
      kind: blocker.kind,
      source: blocker.source,
      issues: blocker.problems.map(issueOf),
      cure: cureIn(blocker),
      url: blocker.url || undefined,
    })),
    ...pull,
    recommendation,
    move,
    worthALook: report.worthALook.map(quoteJson),
    supersededBots: comments?.outspokenBots ?? [],
    reeve: (comments?.own ?? []).map(ownJson),
    notKnown,
    notes,
    nextSteps,
  };
}

function quoteJson({ login, at, url, words, opening }: Quote) {
  return { source: login, at, url: url || undefined, words: oneLine(words || opening, 300) };
}

function ownJson({ login, findings, suggestions, ...rest }: OwnReview) {
  return { source: login, ...rest, issues: findings.map(issueOf), suggestions: suggestions.map(issueOf) };
}
