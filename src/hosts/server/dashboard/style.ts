/** In the source, so that the bundle needs no file beside it. */
export const STYLE = `
:root {
  --page: #f7f6f2; --card: #fff; --line: #e3e0d8; --ink: #1f2421; --quiet: #5c635e; --soft: #efede7;
  --accent: #1f6149; --second: #c48a1c;
  --good: #1b5c41; --good-bg: #e1f1e7; --wait: #734a00; --wait-bg: #fbefd3; --bad: #99271f; --bad-bg: #fbe6e2;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #131615; --card: #1b1f1d; --line: #303633; --ink: #e7eae6; --quiet: #a3aca6; --soft: #282e2b;
    --accent: #7fd0ab; --second: #a87a26;
    --good: #93dcb7; --good-bg: #193528; --wait: #f0c878; --wait-bg: #3a2e13; --bad: #ffaca1; --bad-bg: #42211d;
  }
}

* { box-sizing: border-box; margin: 0; min-width: 0; }
body {
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 0.9375rem/1.55 system-ui, -apple-system, "Segoe UI", Roboto, "Noto Sans", "Liberation Sans", sans-serif;
}
ul, ol { list-style: none; padding: 0; }
h1 { font-size: 1.875rem; line-height: 1.2; letter-spacing: -0.02em; margin-top: 2.25rem; }
h2 { font-size: 1rem; margin: 2rem 0 0.625rem; }
h3 { font-size: 1rem; font-weight: 600; }
h3 a { color: inherit; text-decoration: none; }
h3 a:hover { text-decoration: underline; }
a { color: var(--accent); text-underline-offset: 0.2em; }
strong { font-weight: 600; }
code { display: inline-block; font: 0.85em ui-monospace, Menlo, Consolas, monospace; background: var(--soft); padding: 0.15em 0.35em; border-radius: 4px; }
summary { cursor: pointer; color: var(--quiet); font-size: 0.875rem; padding: 0.25rem 0; width: fit-content; }
footer { color: var(--quiet); font-size: 0.8125rem; padding-block: 2.5rem; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px; }
main:focus-visible { outline: none; }

.column { max-width: 62rem; margin-inline: auto; padding-inline: 1.5rem; }
.skip { position: absolute; top: -4rem; left: 1rem; z-index: 2; padding: 0.5rem 1rem; background: var(--card); }
.skip:focus { top: 0.5rem; }
.top { background: var(--card); border-bottom: 1px solid var(--line); }
.top .column { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 1.5rem; padding-block: 0.75rem; }
.brand { display: flex; align-items: center; gap: 0.5rem; font-weight: 700; font-size: 1.0625rem; }
.tabs { display: flex; flex-wrap: wrap; gap: 0.125rem; }
.tabs a, .where a { color: var(--quiet); text-decoration: none; padding: 0.375rem 0.75rem; border-radius: 8px; }
.tabs a:hover, .where a:hover { color: var(--ink); background: var(--soft); }
.tabs [aria-current="page"], .where [aria-current="true"] { color: var(--ink); background: var(--soft); font-weight: 600; }
.where { position: relative; margin-left: auto; color: var(--quiet); font-size: 0.875rem; }
.where nav {
  position: absolute; right: 0; z-index: 1; display: grid; width: min(22rem, 88vw); max-height: 60vh; overflow: auto;
  padding: 0.375rem; background: var(--card); border: 1px solid var(--line); border-radius: 12px; box-shadow: 0 8px 24px #0002;
}

.lead { color: var(--quiet); margin: 0.375rem 0 1.5rem; font-size: 1rem; }
.quiet { color: var(--quiet); font-size: 0.8438rem; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; }
.card + .card { margin-top: 1rem; }
.padded { padding: 1rem 1.25rem; }
.empty { padding: 2.5rem 1.5rem; text-align: center; }
.empty p { color: var(--quiet); }
.warning { margin-bottom: 1rem; padding: 0.75rem 1rem; border-radius: 12px; color: var(--wait); background: var(--wait-bg); }
.warning code { background: none; }
.readings { margin: -1rem 0 1.25rem; }
.readings ul { display: flex; flex-wrap: wrap; gap: 0 1.5rem; }
.banner { margin-bottom: 1rem; padding: 0.75rem 1rem; border-radius: 12px; }
.banner code { color: var(--ink); background: var(--card); }
.aside, .priorities, .pager + .stalled { margin-top: 1rem; }
.command code { user-select: all; -webkit-user-select: all; cursor: copy; margin-right: 0.375rem; padding: 0.3em 0.6em; border: 1px solid var(--line); }

.rows > li + li { border-top: 1px solid var(--line); }
.row { display: grid; grid-template-columns: 7rem 1fr; gap: 0.375rem 1rem; padding: 1rem 1.25rem; }
.row p + p, .row .facts, .row details { margin-top: 0.375rem; }
.out { white-space: nowrap; font-size: 0.8438rem; }
.badge {
  display: inline-block; padding: 0.125rem 0.625rem; border: 1px solid transparent; border-radius: 1rem;
  font-size: 0.75rem; font-weight: 600; white-space: nowrap; color: var(--quiet); background: var(--soft);
}
.good { color: var(--good); background: var(--good-bg); }
.wait { color: var(--wait); background: var(--wait-bg); }
.bad { color: var(--bad); background: var(--bad-bg); }
.facts li { display: flex; align-items: baseline; gap: 0.75rem; padding: 0.2rem 0; font-size: 0.875rem; }
.facts .badge { flex: none; width: 4rem; padding-inline: 0; text-align: center; }
.pager { display: grid; grid-template-columns: minmax(max-content, 1fr) auto minmax(max-content, 1fr); align-items: center; margin-block: 0.25rem; color: var(--quiet); font-size: 0.875rem; }
.pager > span { display: flex; white-space: nowrap; }
.pager > span:last-child { justify-content: end; }
.pager a { flex: none; min-width: 1.5rem; padding: 0.7rem 0.25rem; text-align: center; }
.pager a[aria-label] { text-decoration: none; }
.finder { display: flex; flex-wrap: wrap; align-items: end; gap: 0.5rem; margin-top: 1rem; }
.finder > div { flex: 1 1 7.5rem; }
.finder > .words { flex: 4 1 16rem; }
.finder label { display: block; color: var(--quiet); font-size: 0.8125rem; }
.finder input, .finder select, .finder button {
  width: 100%; height: 2.75rem; padding-inline: 0.625rem; font: inherit; font-size: 1rem;
  color: var(--ink); background: var(--card); border: 1px solid var(--quiet); border-radius: 8px;
}
.finder button { flex: 1 1 6rem; color: var(--card); background: var(--accent); border: 0; font-weight: 600; cursor: pointer; }
.target { margin: 0; }

.figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: 0.75rem; }
.figures .card { margin: 0; padding: 0.875rem 1.25rem; }
.figures dt, .figures a { color: var(--quiet); font-size: 0.8438rem; }
.figures dd, .score { font-size: 1.375rem; font-weight: 600; letter-spacing: -0.01em; font-variant-numeric: tabular-nums; }

.tally { font-weight: 400; margin-left: 0.5rem; }
.finding > * + *, .finding details > * + *, .comment, .comment > * + *, .comment details > * + * { margin-top: 0.5rem; }
.finding .heading { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0.25rem 1rem; }
.finding .message { white-space: pre-wrap; }
.finding pre, .comment pre {
  padding: 0.5rem 0.75rem; border-radius: 6px; white-space: pre-wrap; tab-size: 2;
  font: 0.8125rem/1.5 ui-monospace, Menlo, Consolas, monospace;
}
.finding pre:not(.good), .comment pre { background: var(--soft); }
.comment pre code { display: inline; padding: 0; font: inherit; }
.comment ul, .comment ol { list-style: revert; padding-left: 1.375rem; }
.comment sub { color: var(--quiet); vertical-align: baseline; }
.line-comments { margin-top: 0.5rem; }

.timeline { padding: 1.125rem 1.25rem 0.25rem; }
.timeline li { display: grid; grid-template-columns: 11rem 1fr; }
.timeline li > div { position: relative; padding: 0 0 0.875rem 1.25rem; border-left: 1px solid var(--line); }
.timeline li:last-child > div { border-color: transparent; }
.timeline li > div::before {
  content: ""; position: absolute; left: -5px; top: 0.45rem; width: 9px; height: 9px; border-radius: 50%; background: var(--accent);
}

.person { display: grid; grid-template-columns: 1fr 1fr; gap: 0.25rem 2rem; align-items: center; padding: 1rem 1.25rem; }
.person details { grid-column: 1 / -1; }
.score { margin-right: 0.375rem; vertical-align: middle; }
.points { flex: none; width: 3rem; text-align: right; font-variant-numeric: tabular-nums; }
svg { display: block; width: 100%; }
svg * { vector-effect: non-scaling-stroke; }
.trend { height: 5rem; background: var(--page); border-radius: 6px; }
.trend polygon { fill: var(--accent); opacity: 0.16; }
.trend polyline { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; }
.trend path { stroke: var(--quiet); stroke-dasharray: 3 4; }
.axis { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem; margin-top: 0.25rem; color: var(--quiet); font-size: 0.75rem; }
.bars { height: 12rem; margin-top: 0.75rem; border-bottom: 1px solid var(--line); }
.review { --bar: var(--accent); }
.issue { --bar: var(--second); }
.bars rect { fill: var(--bar); }
.key::before { content: ""; display: inline-block; width: 0.625rem; height: 0.625rem; margin-right: 0.375rem; border-radius: 2px; background: var(--bar); }
.key + .key { margin-left: 0.75rem; }
table { width: 100%; border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.4rem 0.125rem; text-align: right; font-weight: 400; }
th:first-child { text-align: left; }
thead th { color: var(--quiet); }
tbody tr { border-top: 1px solid var(--line); }
.numbers td, .figures dd { white-space: nowrap; }
.third { --bar: var(--quiet); }
.bars.low { height: 7rem; }
.below { margin-top: 0.75rem; }
.periods { margin-bottom: 1rem; }
.periods nav { display: flex; flex-wrap: wrap; gap: 0.125rem; font-size: 0.875rem; }
.periods a { color: var(--quiet); text-decoration: none; padding: 0.625rem 0.375rem; border-radius: 8px; }
.periods [aria-current="true"] { color: var(--ink); background: var(--soft); font-weight: 600; }
.periods .finder { margin-top: 0.25rem; }
.periods .finder > div { flex-basis: 10rem; }
.pairs > div { display: grid; grid-template-columns: 13rem 1fr; gap: 0 1rem; padding-block: 0.2rem; }
.pairs dt { color: var(--quiet); }
.shares li { display: grid; grid-template-columns: 1fr auto; gap: 0.125rem 1rem; }
.shares li + li, .notes li + li { margin-top: 0.5rem; }
.shares strong { white-space: nowrap; }
.shares svg { grid-column: 1 / -1; height: 0.5rem; fill: var(--second); }

@media (max-width: 44rem) {
  h1 { font-size: 1.5rem; margin-top: 1.5rem; }
  .column { padding-inline: 1rem; }
  .tabs { order: 1; width: 100%; font-size: 0.875rem; }
  .row, .person, .timeline li { grid-template-columns: 1fr; }
  .row, .person, .padded { padding-inline: 1rem; }
  .figures { display: flex; flex-wrap: wrap; }
  .figures .card { flex: 1 1 40%; min-width: min-content; padding-inline: 1rem; }
  .pairs > div { grid-template-columns: 1fr; }
  .numbers, .numbers tbody { display: block; }
  .numbers thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden; }
  .numbers tbody tr { position: relative; display: flex; flex-wrap: wrap; gap: 0 0.75rem; padding-block: 0.5rem; }
  .numbers tbody tr:first-child { border: 0; }
  .numbers tbody th { width: 100%; padding: 0 5rem 0 0; font-weight: 600; }
  .numbers td { padding: 0; }
  .numbers td::before { content: attr(data-head) " "; color: var(--quiet); font-weight: 400; }
  .numbers td:last-child { position: absolute; right: 0; top: 0.5rem; font-weight: 600; }
  .tabs a { padding-inline: 0.4rem; }
  .wide { display: none; }
  .rows > li { padding: 0.625rem 0.75rem; font-size: 0.875rem; line-height: 1.4; }
  .rows h3 { font-size: 0.9375rem; line-height: 1.5; }
  .rows > .row { display: flow-root; }
  .rows > .row > div:first-child { float: left; margin-right: 0.5rem; }
  .rows .badge { padding-block: 0; }
  .trend { height: 2.25rem; }
  .timeline li > div { padding-left: 0; border: 0; }
  .timeline li > div::before { content: none; }
}
`;
