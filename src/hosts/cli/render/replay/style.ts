export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --card: #f5f6f8; --ink: #1c2128; --soft: #59636e; --line: #d5dae0;
  --link: #0a58b8; --agreed: #2b8a6e; --cautious: #dba428; --wrong: #c9302c; --unknown: #b4bcc5; --other: #7188a8 }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151a; --card: #1b2129; --ink: #e4e9ef; --soft: #9aa5b1; --line: #333c47;
    --link: #79b4ff; --agreed: #3fae8c; --cautious: #d9ab45; --wrong: #ff7168; --unknown: #4d5763; --other: #7c93b5 }
}
body { margin: 0 auto; max-width: 66rem; padding: 1.5rem 1rem 3rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1.05rem; margin: 1.75rem 0 .5rem } p { margin: .25rem 0 }
a { color: var(--link) } small, .soft, th { color: var(--soft) }
.cards, .pair { display: grid; gap: 0 2rem; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)) }
.cards { gap: .75rem; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); margin: 1.25rem 0 }
.cards div, .note { background: var(--card); border-radius: 6px; padding: .6rem .9rem }
.cards b { display: block; font-size: 1.6rem } .cards .wrong b { color: var(--wrong) }
.note { border-left: 3px solid var(--cautious) }
.agreed { --tone: var(--agreed) } .cautious { --tone: var(--cautious) } .wrong { --tone: var(--wrong) }
.unknown { --tone: var(--unknown) } .other { --tone: var(--other) }
.bars { display: grid; grid-template-columns: fit-content(45%) 1fr auto; gap: .4rem .6rem; align-items: center }
svg { display: block; width: 100%; height: 1.25rem } rect { fill: var(--tone) }
.strip { display: flex; flex-wrap: wrap; gap: 3px } .strip .wrong { border-radius: 50% }
.strip a { width: 18px; height: 18px; border-radius: 3px; background: var(--tone) }
code { font: .87em ui-monospace, monospace; background: var(--card); padding: .1em .25em; border-radius: 3px }
i { display: inline-block; width: .7em; height: .7em; margin-right: .4em; border-radius: 2px; background: var(--tone) }
i.wrong { border-radius: 50% } .legend span { margin-right: 1.25em; white-space: nowrap }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid var(--line); padding: .35rem .6rem; text-align: left; vertical-align: top }
th { font-weight: 500 } th, .tight { white-space: nowrap } .grid td, .grid thead th { text-align: right }
.grid td, .grid th { padding-inline: .3rem; white-space: nowrap } td p { margin: 0 }
.items .tight { width: 1% } .items td:nth-child(2) { width: 30% } tr:target { background: var(--card) } ul { margin: .25rem 0; padding-left: 1.1rem }
@media (max-width: 46rem) {
  .items, .items tbody, .items td { display: block } .items thead { display: none }
  .items tr { display: flex; flex-wrap: wrap; gap: .15rem .5rem; padding: .6rem 0; border-bottom: 1px solid var(--line) }
  .items td { border: 0; padding: 0 } .items .tight { width: auto } .items td:nth-child(2) { flex: 1 1 65%; width: auto } .items td:last-child { width: 100% }
  .outcome::before { content: "· outcome: "; color: var(--soft) }
  .grid { font-size: .8rem } .grid td, .grid th { padding-inline: .12rem } .grid tbody th { white-space: normal; overflow-wrap: normal }
}
`;
