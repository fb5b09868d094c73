"""The submission is given the questions, in another container. The answers and the verdict stay here."""

import json
import os
import subprocess

# None stands for a ValueError.
CASES = {
    "one unit": {"45s": 45, "3m": 180, "2h": 7200, "10d": 864000},
    "sums": {"1h30m": 5400, "2d4h": 187200, "1d1h1m1s": 90061, "5m0s": 300},
    "refusals": {"": None, "12": None, "1w": None, "1h 30m": None},
}

# This runs beside the submission, which could replace it. So it holds no answer, and judges nothing.
ASK = """
import contextlib, json, sys
replies = {}
with contextlib.redirect_stdout(sys.stderr):
    from durations import seconds
    for text in json.load(sys.stdin):
        try:
            replies[text] = seconds(text)
        except ValueError:
            replies[text] = None
print(json.dumps(replies))
"""


def write_verdict(**verdict):
    with open(os.environ["ROLLYARD_VERDICT"], "w") as file:
        json.dump(verdict, file)


def ask(questions):
    # Never import the submission here: it could then read CASES, or write the verdict.
    run = subprocess.run(["untrusted", "-i", "python3", "-c", ASK], input=json.dumps(questions).encode(), stdout=subprocess.PIPE)
    try:
        return dict(json.loads(run.stdout))
    except (TypeError, ValueError):
        return {}


def subscore(name, cases, replies):
    wrong = [text for text, right in cases.items() if text not in replies or replies[text] != right]
    return {"name": name, "value": 0 if wrong else 1, "message": f"{len(wrong)} of {len(cases)} are wrong."}


replies = ask([text for cases in CASES.values() for text in cases])
subscores = [subscore(name, cases, replies) for name, cases in CASES.items()]
write_verdict(reward=min(part["value"] for part in subscores), subscores=subscores)
