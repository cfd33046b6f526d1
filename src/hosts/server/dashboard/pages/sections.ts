/** The tabs of every page, by path. */
export const SECTIONS = {
  "/": "Today",
  "/pulls": "Pull requests",
  "/issues": "Conversations",
  "/contributors": "Contributors",
  "/spend": "Spend",
};
