#!/usr/bin/env python3
"""Add up JUnit reports into one line. Each --broken STEP counts as a failure."""
import argparse
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    return "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="*")
    parser.add_argument("--broken", action="append", default=[])
    arguments = parser.parse_args()
    counts = Counter(outcome(case) for path in arguments.reports for case in ElementTree.parse(path).iter("testcase"))
    for step in arguments.broken:
        print(f"This step failed: {step}")
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {max(counts['failed'], len(arguments.broken))} failed{skipped}")


if __name__ == "__main__":
    main()
