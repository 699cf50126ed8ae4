"""A determinized search for Skat, against the rule-based player. Needs `pip install .`.

python examples/python_search.py
ggzbot match skat 'exec:python examples/python_search.py --serve' rules --games 60
"""

import sys

import ggzbot

DEALS = 24


def search(view: ggzbot.View) -> str:
    """Tries every action on the same sampled deals, and takes the one with the highest lead."""
    totals = dict.fromkeys(view.legal, 0.0)
    for state in view.sample(DEALS, informed=True):
        for action in totals:
            after = state.clone()
            after.apply(action)
            totals[action] += after.play_out("rules", seed=view.seed).leads[view.seat]
    return max(totals, key=lambda action: totals[action])


def main() -> None:
    if "--serve" in sys.argv:
        ggzbot.serve(search)
        return
    report = ggzbot.match("skat", [search, "rules"], games=600, seed=1)
    low, high = report["lead_ci"]
    print(f"search leads rules by {report['lead']:.1f} ({low:.1f} to {high:.1f}) points a deal")
    sys.exit(0 if low > 0 else "that is not certain")


if __name__ == "__main__":
    main()
