version: 1
environment: browser
labels:
  rollyard.dev/suite: built-in
args:
  target: 2048
prompt: |
  This game of 2048 is almost won. Finish it by making a ${args.target} tile.

  The game is open in the browser, at http://localhost:3000/. The arrow keys slide all tiles, as do
  the arrow buttons and swipes. Two equal tiles that meet merge into their sum. "New game"
  throws this position away.

  The tile must be on the board when you finish. There is no partial credit.
grader:
  name: browser
  options: {template: 2048-near-win}
