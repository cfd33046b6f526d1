/** Pull requests or commits in one replay. */
export const MAX_ITEMS = 5_000;
