"""Plays all five games at random. Try: ggzbot check --bot 'python3 examples/random_bot.py'"""

import json
import sys


def answer(**fields: object) -> None:
    sys.stdout.write(json.dumps(fields) + "\n")
    sys.stdout.flush()


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        answer(protocol=1)
    elif message["type"] == "decide":
        legal = message["legal"]
        # With the match's own random number, --seed repeats the match.
        answer(id=message["id"], action=legal[message["seed"] % len(legal)])
