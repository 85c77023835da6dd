"""The least that a process game can be."""

import json
import sys

print(json.dumps({"playprobe": 1, "actions": ["dig", "rest"]}), flush=True)
gold = 0
for request in map(json.loads, sys.stdin):
    action = request.get("actions", [""])[0]
    gold = gold + (action == "dig") if action else 0
    print(json.dumps({"facts": {"gold": gold, "done": gold >= 10}}), flush=True)
