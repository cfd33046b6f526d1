import { contributorsPage } from "./pages/contributors.ts";
import { conversationsPage } from "./pages/conversations.ts";
import { figuresPage } from "./pages/figures.ts";
import { conversationPage, pullPage } from "./pages/item.ts";
import { lessonsPage } from "./pages/lessons.ts";
import type { Page } from "./pages/page.ts";
import { pullsPage } from "./pages/pulls.ts";
import { spendPage } from "./pages/spend.ts";
import { todayPage } from "./pages/today.ts";
import { trainPage } from "./pages/train.ts";

/** Every page, by path. One that has a tab is in `SECTIONS` too. */
export const ROUTES: Record<string, Page<object>> = {
  "/": todayPage,
  "/pulls": pullsPage,
  "/pulls/:number{[0-9]+}": pullPage,
  "/train": trainPage,
  "/issues": conversationsPage,
  "/issues/:number{[0-9]+}": conversationPage,
  "/contributors": contributorsPage,
  "/lessons": lessonsPage,
  "/stats": figuresPage,
  "/spend": spendPage,
};
