version: 1
environment: browser
labels:
  rollyard.dev/suite: built-in
args:
  target: 256
  board_size: 4
prompt: |
  Play 2048 on a ${args.board_size}x${args.board_size} board until you have a ${args.target} tile.

  The game is open in the browser, at http://localhost:3000/. The arrow keys slide all tiles, as do
  the arrow buttons and swipes. Two equal tiles that meet merge into their sum, and a new
  tile appears after each move. "New game" starts again.

  The highest tile on the board when you finish is graded. A smaller one earns partial credit.
grader:
  name: browser
  options: {template: 2048-reach-tile}
