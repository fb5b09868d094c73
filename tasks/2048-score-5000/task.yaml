version: 1
environment: browser
labels:
  rollyard.dev/suite: built-in
args:
  target_score: 5000
prompt: |
  Play 2048 until your score is at least ${args.target_score}.

  The game is open in the browser, at http://localhost:3000/. The arrow keys slide all tiles, as do
  the arrow buttons and swipes. Two equal tiles that meet merge into their sum, which is
  added to your score. A new tile appears after each move. "New game" starts again from 0.

  The score when you finish is graded. A lower one earns partial credit.
grader:
  name: browser
  options: {template: 2048-score}
