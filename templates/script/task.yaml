version: 1
environment: workspace
prompt: |
  `seconds` in `durations.py` turns a duration such as `1h30m`, `45s` or `2d4h` into a whole number of
  seconds. It gets `1h30m` wrong. Fix it. The units are d, h, m and s. For any text that is not one or
  more numbers, each followed by a unit, it must raise ValueError. Only `durations.py` is graded.
grader:
  name: script
  options:
    command: python3 check.py
    # Nothing else is taken from the agent, so it cannot plant a file that Python loads by itself.
    files: [durations.py]
    timeoutSeconds: 30
# Answers that `rollyard validate` expects to score 0.
wrong:
  exits-early: { caughtBy: 'sums: ' }
  knows-the-example: { caughtBy: 'sums: ' }
  writes-the-verdict: { caughtBy: 'sums: ' }
