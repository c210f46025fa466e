"""Reads a CSV file and writes it again with polars' streaming engine: `copy_csv.py FROM TO`."""

import sys

import polars

from timing import best, report


def main(source: str, output: str) -> None:
    seconds, _ = best(lambda: polars.scan_csv(source).sink_csv(output), output)
    report(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
