#!/usr/bin/env python3
"""Exits with 42 if standard input keeps strictly to the statement, and with 43 if it does not."""
import io
import re
import sys

# LIMITS


def require(holds: bool, expected: str) -> None:
    if not holds:
        print(f"expected {expected}", file=sys.stderr)
        sys.exit(43)


# PROMISE


def check_case(size_line: str, lines: io.StringIO) -> None:
    is_size = re.fullmatch("[1-9][0-9]{0,8} [1-9][0-9]{0,8}\n", size_line) is not None
    require(is_size, f"a line with two numbers, found {size_line[:40]!r}")
    height, width = map(int, size_line.split())
    require(max(height, width) <= MAX_SIDE, f"sides of 1 to {MAX_SIDE}")
    rows = [lines.readline() for _ in range(height)]
    for row in rows:
        is_row = re.fullmatch(f"[{re.escape(ALPHABET)}]{{{width}}}\n", row) is not None
        require(is_row, f"a line of {width} cells from {ALPHABET}, found {row[:40]!r}")
    for name, cells, low, high in QUOTAS:
        count = sum(row.count(cell) for row in rows for cell in cells)
        require(low <= count <= high, f"{low} to {high} {name}, found {count}")
    check_promise([row[:-1] for row in rows])


def main() -> None:
    lines = io.StringIO(sys.stdin.buffer.read().decode("latin-1"), newline="\n")
    check_case(lines.readline(), lines)
    cases = 1
    while ENDING and (line := lines.readline()) != ENDING:
        cases += 1
        require(cases <= MAX_CASES, f"at most {MAX_CASES} grids")
        check_case(line, lines)
    require(lines.read() == "", "the end of the file")
    sys.exit(42)


main()
