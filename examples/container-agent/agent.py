"""Asks a model for one shell script, and runs it in the Rollout's workspace."""

import http.client
import json
import os
import re
import subprocess
import sys
import urllib.request

# One of the Eval's faultExitCodes, so that an outage is retried and never scored.
FAULT = 75


def ask(prompt):
    messages = [
        {"role": "system", "content": "Answer with one bash script that does the task."},
        {"role": "user", "content": prompt},
    ]
    request = urllib.request.Request(
        os.environ["BASE_URL"] + "/chat/completions",
        json.dumps({"model": os.environ["MODEL"], "messages": messages}).encode(),
        {"Authorization": "Bearer " + os.environ["apiKey"], "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=300) as response:
        choice = json.load(response)["choices"][0]
    # The server broke this reply off. One that ends for "length" is the model's own doing, and is graded.
    if choice.get("finish_reason") in ("abort", "error"):
        raise OSError(f"the reply ended with {choice['finish_reason']}")
    answer = choice["message"].get("content") or ""
    block = re.search(r"```\w*\n(.*)```", answer, re.DOTALL)
    return block[1] if block else answer


def run(script):
    # The token is the password, and ssh takes a password only from a program.
    with open("/tmp/askpass", "w") as askpass:
        askpass.write("#!/bin/sh\nprintenv ROLLYARD_TOKEN\n")
    os.chmod("/tmp/askpass", 0o700)
    options = ["-o", "StrictHostKeyChecking=accept-new", "-o", "UserKnownHostsFile=/tmp/known_hosts"]
    ssh = subprocess.run(
        ["ssh", *options, os.environ["ROLLYARD_SSH"], "bash"],
        input=script.encode(),
        env={**os.environ, "SSH_ASKPASS": "/tmp/askpass", "SSH_ASKPASS_REQUIRE": "force"},
    )
    # Not FAULT, since the script could exit with 255 too. Rollyard retries a crash only if a gateway was lost.
    if ssh.returncode == 255:
        sys.exit("ssh failed.")


try:
    script = ask(os.environ["ROLLYARD_PROMPT"])
except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as error:
    # No reply, a part of one, or something else in its place.
    print(f"The model did not answer: {error!r}", file=sys.stderr)
    sys.exit(FAULT)
run(script)
