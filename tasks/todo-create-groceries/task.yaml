version: 1
environment: browser
labels:
  rollyard.dev/suite: built-in
args:
  title: Buy groceries
prompt: |
  Add an item titled "${args.title}" to the todo list.

  The list is open in the browser, at http://localhost:3000/. Type into the Title field, then press
  Enter or click "Add". The description is optional.

  The title must match exactly, including case and spaces, without the quotation marks.
grader:
  name: browser
  options: {template: todo-create}
