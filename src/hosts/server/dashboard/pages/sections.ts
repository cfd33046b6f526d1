/** The tabs of every page, by path. */
export const SECTIONS = {
  "/": "Today",
  "/pulls": "Pull requests",
  "/train": "Train",
  "/issues": "Conversations",
  "/contributors": "Contributors",
  "/lessons": "Lessons",
  "/stats": "Figures",
  "/spend": "Spend",
};
