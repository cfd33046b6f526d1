import { answer } from "./scripted-model.ts";

const REPLY = { vulnerability: false, reply: "Try a smaller width.", sources: [] };

export const triaged = (overrides = {}) =>
  answer({
    ...REPLY,
    verdict: "needs-info",
    closeReason: "none",
    answersQuestion: false,
    labels: [],
    duplicates: [],
    reply: "Which version is it?",
    ...overrides,
  });

export const replied = (overrides = {}) => answer({ ...REPLY, needsInfo: false, ...overrides });

/** Asks for more at triage, and answers after that. */
export const converses = ({ schema }) => ("verdict" in schema.properties ? triaged() : replied());
