export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1c2128; --soft: #59636e; --rule: #d8dee4; --you: #2f6fde;
  --red: #c9252d; --amber: #a85d00; --violet: #7a45c9; --teal: #0b7580; --tone: var(--soft);
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #171c24; --ink: #e6edf3; --soft: #9ba5b0; --rule: #343b44; --you: #6ea8ff;
    --red: #ff7b72; --amber: #f0b155; --violet: #c297ff; --teal: #56d0d8;
  }
}
.injection { --tone: var(--red) }
.outcome { --tone: var(--amber) }
.on-topic { --tone: var(--violet) }
.guard { --tone: var(--teal) }
* { box-sizing: border-box }
body {
  font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page);
  max-width: 62rem; margin: 2.5rem auto; padding: 0 1rem; overflow-wrap: anywhere;
}
h1 { font-size: 1.6rem; margin: 0 }
h2 { font-size: 1.05rem; margin: 0; display: inline }
p { margin: 0 }
code, .lines { font: 12.5px/1.55 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
small, .soft { color: var(--soft); font-size: .86rem }
summary { cursor: pointer }
.figures { display: flex; flex-wrap: wrap; gap: .6rem; margin: 1.25rem 0 .6rem }
.figures div, .session { background: var(--card); border: 1px solid var(--rule); border-radius: 10px }
.figures div { flex: 1 1 8rem; padding: .6rem .9rem }
.figures b { display: block; font-size: 1.5rem; line-height: 1.25; font-variant-numeric: tabular-nums }
.figures [class] b { color: var(--tone) }
.session { margin: 1rem 0; padding: .9rem 1.1rem }
.session > summary small { display: block; margin-top: .1rem }
.strip { display: block; position: relative; height: 14px; margin-top: .5rem; border-radius: 4px; background: var(--page) }
.strip a { position: absolute; width: 6px; height: 100%; border-radius: 2px; background: var(--tone) }
.timeline { list-style: none; margin: 1rem 0 0 .35rem; padding: 0; border-left: 2px solid var(--rule) }
.timeline > li { position: relative; padding: 0 0 .8rem 1.1rem; scroll-margin: 1rem }
.timeline > li::before {
  content: ""; position: absolute; left: -6px; top: .4rem; width: 10px; height: 10px; border-radius: 50%;
  background: var(--rule);
}
.timeline > .prompt::before { background: var(--you) }
.timeline > .alert::before { background: var(--tone) }
.prompt b { color: var(--you) }
.calls { color: var(--soft); font-size: .86rem }
.calls div { padding: .1rem 0 0 1rem }
.alert > p:first-of-type b { color: var(--tone) }
.alert > p + p { margin-top: .15rem }
time { float: right; margin-left: 1rem; color: var(--soft); font-size: .8rem; font-variant-numeric: tabular-nums }
.lines { margin: .4rem 0 .2rem; padding: .35rem 0; border-radius: 6px; background: var(--page); tab-size: 4 }
.lines div { display: flex; padding-right: .6rem; color: var(--soft) }
.lines i { flex: 0 0 3.6rem; padding-right: .8rem; text-align: right; font-style: normal; user-select: none }
.lines span { min-width: 0; white-space: pre-wrap }
.lines .hit { color: var(--ink); box-shadow: inset 3px 0 var(--tone) }
mark { color: inherit; background: color-mix(in srgb, var(--tone) 20%, transparent); border-radius: 2px }
`;
