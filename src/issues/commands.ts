/** The comment commands on an issue, all of which take write access. docs/comment-commands.md is made from these. */
export const ISSUE_COMMANDS: Record<string, { usage?: string; help: string }> = {
  triage: {
    help: "Triage it again, or take up one that Reeve left alone. After Reeve's warning, it answers in public an issue that was kept private.",
  },
  stop: { help: "Say no more on this issue, and call off a fix." },
  resume: {
    help: "Lift a stop or a hand-over, answer what is open, and count replies afresh. What the model still takes for a vulnerability stays private.",
  },
  fix: { usage: "[HINT]", help: "Have an agent [fix it](fix.md), and open a pull request." },
  remember: { usage: "[in PATHS:] TEXT", help: "Keep a lesson for later reviews." },
  forget: { usage: "ID…", help: "Drop lessons." },
  lessons: { help: "List the lessons, with their ids." },
};
