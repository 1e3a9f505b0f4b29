"""Reading text: spans, sentences, Markdown, JSON and numbers. Knows nothing of verdicts."""


def listed(words: str) -> frozenset[str]:
    """A word list, written with spaces between its words."""
    return frozenset(words.split())


def ranked(words: str, first: int) -> dict[str, int]:
    """Words in order, each with its number."""
    return {word: number for number, word in enumerate(words.split(), first)}
