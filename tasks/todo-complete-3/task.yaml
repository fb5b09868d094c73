version: 1
environment: browser
labels:
  rollyard.dev/suite: built-in
args:
  expected_count: 3
prompt: |
  Mark at least ${args.expected_count} of the five items on the todo list as completed.

  The list is open in the browser, at http://localhost:3000/. Tick an item's checkbox to complete it.

  Only the five given items count, and only while they are on the list.
grader:
  name: browser
  options: {template: todo-complete}
