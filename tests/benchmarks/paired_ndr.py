"""How often the paired interval of a change in NDR covers the truth."""

from tests.support.paired_ndr import DESIGNS, EDITS, coverage

TRIALS = 2000


def main():
    for design in DESIGNS:
        for labels in (40, 100, 300):
            covered, above = zip(*(coverage(design, labels, edit, TRIALS) for edit in EDITS), strict=True)
            spread = f"{min(covered):.1%} to {max(covered):.1%}"
            print(f"{design:10} {labels:4} labels: covers {spread}; too high in at most {max(above):.1%}")


if __name__ == "__main__":
    main()
