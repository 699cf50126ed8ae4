"""Plays Spades by a beginner's rules of thumb, and says why.

Try: ggzbot match spades 'exec:python3 examples/spades_bot.py' static
"""

import json
import sys
from typing import Any

View = dict[str, Any]
Choice = tuple[str, str]  # an action and its reason

RANKS = "23456789TJQKA"


def rank(card: str) -> int:
    return RANKS.index(card[0])


def cost(card: str) -> tuple[bool, int]:
    """Orders cards from the one that is easiest to spare."""
    return card[1] == "S", rank(card)


def beats(card: str, top: str) -> bool:
    return rank(card) > rank(top) if card[1] == top[1] else card[1] == "S"


def expected_tricks(hand: list[str]) -> float:
    spades = sum(card[1] == "S" for card in hand)
    tricks = max(spades - 3, 0) * 0.9
    for suit in "CDHS":
        ranks = {card[0] for card in hand if card[1] == suit}
        is_short = len(ranks) <= 4 or suit == "S"
        tricks += "A" in ranks
        tricks += 0.8 * ("K" in ranks and len(ranks) >= 2 and is_short)
        tricks += 0.4 * ("Q" in ranks and len(ranks) >= 3 and is_short)
        if suit != "S" and spades >= 2:
            tricks += 0.5 * max(2 - len(ranks), 0)
    return tricks


def bid(view: View, legal: list[str]) -> Choice:
    if "look" in legal:
        return "look", "never bids blind"
    tricks = expected_tricks(view["hand"])
    numbers = [action for action in legal if action.isdigit()] or legal
    nearest = min(numbers, key=lambda it: abs(int(it) - tricks) if it.isdigit() else 0)
    return nearest, f"counts {tricks:.1f} tricks"


def is_master(card: str, view: View) -> bool:
    """Whether no other seat can hold a higher card of its suit."""
    seen = set(view["hand"]).union(*view["played"])
    return all(higher + card[1] in seen for higher in RANKS[rank(card) + 1 :])


def play(view: View, legal: list[str]) -> Choice:
    cards, trick = sorted(legal, key=cost), view["trick"]
    if not trick:
        masters = [card for card in cards if is_master(card, view)]
        return (masters[0], "cashes a winner") if masters else (cards[0], "leads low")
    top = trick[0]
    for laid in trick[1:]:
        if beats(laid["card"], top["card"]):
            top = laid
    is_last = len(trick) == 3
    if top["seat"] == (view["seat"] + 2) % 4 and (is_last or is_master(top["card"], view)):
        return cards[0], "the partner has the trick"
    winners = [card for card in cards if beats(card, top["card"])]
    if not winners:
        return cards[0], "cannot win"
    if is_last or winners[0][1] != trick[0]["card"][1]:
        return winners[0], "wins as cheaply as it can"
    masters = [card for card in winners if is_master(card, view)]
    return (masters[0], "takes the trick") if masters else (winners[0], "forces a high card out")


def answer(**fields: object) -> None:
    sys.stdout.write(json.dumps(fields) + "\n")
    sys.stdout.flush()


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            answer(protocol=1, games=["spades"])
        elif message["type"] == "decide":
            decide = bid if message["view"]["stage"] == "bidding" else play
            action, reason = decide(message["view"], message["legal"])
            answer(id=message["id"], action=action, reason=reason)


if __name__ == "__main__":
    main()
