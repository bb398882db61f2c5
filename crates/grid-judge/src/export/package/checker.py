"""Compares the words of two outputs, whatever blanks and line ends are between them."""


def check(process_output: bytes, judge_output: bytes, **_details: object) -> bool:
    return process_output.split() == judge_output.split()
