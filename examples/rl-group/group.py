"""One RL group over HTTP: eight rollouts of one task and seed at once, and their advantages."""

import json
import os
import statistics
import sys
import urllib.error
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor

ROLLOUTS = f"{os.environ['ROLLYARD_API']}/v1/namespaces/{os.environ['ROLLYARD_NAMESPACE']}/rollouts"
HEADERS = {"Authorization": f"Bearer {os.environ['ROLLYARD_TOKEN']}", "Content-Type": "application/json"}
GROUP = uuid.uuid4()


def post(path, body, **headers):
    request = urllib.request.Request(ROLLOUTS + path, json.dumps(body).encode(), HEADERS | headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def policy(prompt, member):
    """Stands in for your model. Half of the group gets the clock's edge wrong."""
    edge = "negedge" if member % 2 else "posedge"
    return f"echo 'module dff(input clk, d, output reg q); always @({edge} clk) q <= d; endmodule' > sources/dff.sv"


def episode(member):
    try:
        # With a key, a start that is sent again gives the same Rollout.
        rollout = post("", {"task": "simple-dff", "seed": 7}, **{"Idempotency-Key": f"{GROUP}/{member}"})
        try:
            post(f"/{rollout['name']}/exec", {"command": policy(rollout["prompt"], member)})
        except urllib.error.HTTPError as error:
            # The agent may have broken its own pod. Only the submit can tell, so go on to that.
            print(error, file=sys.stderr)
        return post(f"/{rollout['name']}/submit", {})["reward"]
    except urllib.error.HTTPError as error:
        if error.code != 424:
            raise
        # A fault has no reward. Leave it out, or run it again: it is not a 0.
        return None


with ThreadPoolExecutor(8) as pool:
    rewards = list(pool.map(episode, range(8)))
mean = statistics.mean([reward for reward in rewards if reward is not None] or [0])
print("rewards   ", rewards)
print("advantages", [None if reward is None else reward - mean for reward in rewards])
