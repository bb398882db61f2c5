import sys

text: str = sys.stdin.read()
print(text, end="")
