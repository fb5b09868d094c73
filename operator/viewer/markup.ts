// The page is the same for every Rollout. Its script fills it in, with text only.

export const HTML = `<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width" />
  <title>Rollyard</title>
  <link rel="icon" href="data:," />
  <link rel="stylesheet" href="viewer.css" />
  <script type="module" src="viewer.js"></script>
  <header>
    <h1 id="name">Rollyard</h1>
    <span id="task"></span>
    <span id="status" role="status">Loading</span>
  </header>
  <main>
    <p id="notice" role="alert" hidden></p>
    <div id="screen"></div>
    <div id="controls" hidden>
      <button id="play" type="button">Play</button>
      <input id="seek" type="range" step="any" value="0" aria-label="Position" />
      <span id="time" role="timer"></span>
    </div>
  </main>
  <aside>
    <section id="final" hidden>
      <h2>Final screen</h2>
      <a href="screenshot" target="_blank"><img id="screenshot" alt="The screen when the rollout ended" /></a>
    </section>
    <section id="log" hidden>
      <h2>Events</h2>
      <pre id="events" tabindex="0"></pre>
    </section>
  </aside>
</html>
`;

export const STYLE = `
:root { color-scheme: dark; --line: #2c323d; --muted: #9aa4b5; --accent: #6ea8fe; }
* { box-sizing: border-box; }
[hidden], aside:not(:has(> :not([hidden]))) { display: none !important; }
body {
  display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) auto;
  height: 100vh; margin: 0; background: #14171c; color: #e8ebf0; font: 14px/1.5 system-ui, sans-serif;
}
header {
  grid-column: 1 / -1; display: flex; align-items: center; gap: 12px;
  padding: 12px 16px; border-bottom: 1px solid var(--line);
}
h1 { margin: 0; font-size: 16px; }
h2 { margin: 0 0 8px; color: var(--muted); font-size: 13px; }
#task { color: var(--muted); }
#status { margin-left: auto; padding: 2px 12px; border-radius: 99px; background: var(--line); }
main, aside { display: flex; flex-direction: column; gap: 16px; padding: 16px; }
#notice { margin: 0; padding: 8px 12px; border-radius: 6px; background: #3d3319; color: #ffe2a0; }
#screen { flex: 1; min-height: 0; }
#controls { display: flex; align-items: center; gap: 12px; }
#play {
  width: 80px; padding: 6px; border: 0; border-radius: 6px;
  background: var(--accent); color: #0b1220; font: inherit; font-weight: 600; cursor: pointer;
}
#seek { flex: 1; accent-color: var(--accent); }
#time { color: var(--muted); font-variant-numeric: tabular-nums; }
aside { width: min(400px, 35vw); border-left: 1px solid var(--line); }
#screenshot { display: block; width: 100%; border-radius: 6px; }
#log { flex: 1; display: flex; flex-direction: column; min-height: 0; }
#events {
  margin: 0; overflow: auto; font: 12px/1.7 ui-monospace, monospace;
  white-space: pre-wrap; word-break: break-all; text-indent: 2ch hanging each-line;
}
`;
