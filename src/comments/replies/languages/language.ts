/**
 * What Reeve knows of a language other than English. Each field is a lower-case regular expression,
 * matched as whole words, with or without accents. To add a language, add one of these to a list.
 */
export type Language = {
  name: string;
  thanks: string;
  /** Pleasantries that may stand beside a bare thanks. */
  courtesy: string;
  /** "Works now", "solved", "you can close it". A negation inside one of these is no doubt. */
  settled: string;
  /** Apologies and past slips, which hold a word of doubt and are none. */
  aside?: string;
  /** Negation, contrast, "still", conditions, the future, questions and failure: any one leaves it open. */
  doubt: string;
  wantsPerson: string;
  /** Negation, which cancels a request for a person when it stands just before it. */
  not: string;
};
