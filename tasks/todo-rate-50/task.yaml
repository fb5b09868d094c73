version: 1
environment: browser
labels:
  rollyard.dev/suite: built-in
args:
  target_rate: 0.5
prompt: |
  Bring the todo list's completion rate to at least ${args.target_rate}, where 1 means every item.

  The list is open in the browser, at http://localhost:3000/. Tick an item's checkbox to complete it.

  The rate is the share of the five given items that are on the list and completed. Adding or
  deleting items does not raise it.
grader:
  name: browser
  options: {template: todo-completion-rate}
