"""How the review grades labelled answers, and how often it names the mistakes in free sentences.

python benchmarks/review_accuracy.py [--show] [FILE.json ...]

A file has `contexts`, each with x, y, x_unit, y_unit and data, and then either `answers` (about, text,
is_right) or `claims` (text, mistakes).
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import lsrl

BATCHES = Path(__file__).parent.parent / "tests" / "fixtures"
GRADES = ("complete", "partial", "wrong", "unsure")
TARGETS = (
    ("wrong", False, "complete", "at most 1%"),
    ("right", True, "wrong", "at most 1%"),
    ("right", True, "complete", "at least 75%"),
)


def reviews(path, key):
    """Each labelled item under `key`, with its review."""
    for context in json.loads(path.read_text())["contexts"]:
        names = {role: context[role] for role in "xy"}
        units = {role: context[f"{role}_unit"] for role in "xy" if context.get(f"{role}_unit")}
        fit = lsrl.fit(**context["data"], names=names, units=units)
        for item in context.get(key, ()):
            yield item, fit.review(item["text"], about=item.get("about"))


def share(count, total):
    return f"{count} of {total} ({count / total:.1%})" if total else "none"


def report_answers(results, show):
    for label, is_right in (("wrong", False), ("right", True)):
        grades = Counter(review.grade for item, review in results if item["is_right"] == is_right)
        for grade in GRADES:
            print(f"  {label} answers graded {grade}: {share(grades[grade], grades.total())}")
    print("  targets:")
    for label, is_right, grade, target in TARGETS:
        grades = [review.grade for item, review in results if item["is_right"] == is_right]
        print(f"    {label} ones {grade}: {share(grades.count(grade), len(grades))}, {target}")
    for item, review in results if show else ():
        if review.grade not in (("complete",) if item["is_right"] else ("wrong", "unsure")):
            why = [(each.kind, each.words) for each in review.mistakes] or review.summary
            print(f"    {'right' if item['is_right'] else 'wrong'}, {item['about']}: {item['text']}")
            print(f"      {why}")


def report_claims(results, show):
    pairs = [(set(item["mistakes"]), {each.kind for each in review.mistakes}) for item, review in results]
    labelled = Counter(kind for labels, _ in pairs for kind in labels)
    named = Counter(kind for labels, found in pairs for kind in labels & found)
    right = [bool(found) for labels, found in pairs if not labels]
    extra = [bool(found - labels) for labels, found in pairs if labels]
    print(f"  mistakes named: {share(named.total(), labelled.total())}")
    print(f"  right sentences accused: {share(sum(right), len(right))}")
    print(f"  wrong sentences given a kind beyond their labels: {share(sum(extra), len(extra))}")
    print("  " + ", ".join(f"{kind} {named[kind]}/{count}" for kind, count in sorted(labelled.items())))
    for (item, _), (labels, found) in zip(results, pairs) if show else ():
        if labels - found or (found and not labels):
            print(f"    missed {sorted(labels - found)}, added {sorted(found - labels)}: {item['text']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    batches = sorted([*BATCHES.glob("answers_*.json"), *BATCHES.glob("claims_*.json")])
    parser.add_argument("files", nargs="*", type=Path, default=batches)
    parser.add_argument("--show", action="store_true", help="list each disagreement")
    arguments = parser.parse_args()
    for path in arguments.files:
        print(path)
        for key, report in (("answers", report_answers), ("claims", report_claims)):
            if results := list(reviews(path, key)):
                report(results, arguments.show)


if __name__ == "__main__":
    main()
