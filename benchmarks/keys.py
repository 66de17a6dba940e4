"""Whether every worksheet's key, typed in as the answer, gets full marks.

python benchmarks/keys.py [SEEDS]
"""

import sys
from collections import Counter

import lsrl


def main():
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    asked, failed = 0, Counter()
    for seed in range(seeds):
        for question in lsrl.practice(seed=seed).worksheets[0].questions:
            asked += 1
            if (mark := question.mark(question.answer)).grade != "complete":
                failed[question.kind] += 1
                if failed[question.kind] <= 3:
                    print(f"seed {seed}, {question.kind}: {question.answer}\n  {mark.grade}: {mark.message}")
    print(
        f"{asked - failed.total():,} of {asked:,} keys get full marks over {seeds:,} seeds",
        dict(failed) or "",
    )
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
