"""How often the review names a mistake, and how often it accuses a right answer.

python benchmarks/review_accuracy.py [--show] [FILE.json ...]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import lsrl

BATCHES = Path(__file__).parent.parent / "tests" / "data"


def outcomes(path):
    """Each claim's text, the mistakes that it is labelled with, and those that the review found."""
    for context in json.loads(path.read_text(encoding="utf-8"))["contexts"]:
        names = {role: context[role] for role in "xy"}
        units = {role: context[f"{role}_unit"] for role in "xy" if context.get(f"{role}_unit")}
        fit = lsrl.fit(**context["data"], names=names, units=units)
        for claim in context["claims"]:
            found = {mistake.kind for mistake in fit.review(claim["text"]).mistakes}
            yield claim["text"], set(claim["mistakes"]), found


def share(count, total):
    return f"{count} of {total} ({count / total:.1%})" if total else "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=sorted(BATCHES.glob("claims_*.json")))
    parser.add_argument("--show", action="store_true", help="list each disagreement")
    arguments = parser.parse_args()
    for path in arguments.files:
        results = list(outcomes(path))
        labelled = Counter(kind for _, labels, _ in results for kind in labels)
        named = Counter(kind for _, labels, found in results for kind in labels & found)
        right = [bool(found) for _, labels, found in results if not labels]
        extra = [bool(found - labels) for _, labels, found in results if labels]
        print(path.name)
        print(f"  mistakes named: {share(named.total(), labelled.total())}")
        print(f"  right answers accused: {share(sum(right), len(right))}")
        print(f"  wrong answers given a kind beyond their labels: {share(sum(extra), len(extra))}")
        print("  " + ", ".join(f"{kind} {named[kind]}/{count}" for kind, count in sorted(labelled.items())))
        for text, labels, found in results if arguments.show else ():
            if labels != found:
                print(f"    missed {sorted(labels - found)}, added {sorted(found - labels)}: {text}")


if __name__ == "__main__":
    main()
