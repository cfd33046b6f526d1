import type { Label } from "./port.ts";

/** Any token can read labels, only a writer can make one, and the web page can do it too. */
export const PAUSE_LABEL: Label = {
  name: "reeve:paused",
  color: "b60205",
  description: "Reeve writes nothing while this label exists. Delete it to resume.",
};

export const isPauseLabel = ({ name }: { name: string }) => name.toLowerCase() === PAUSE_LABEL.name;
