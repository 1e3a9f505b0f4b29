"""Keeps customers' email addresses from the model's provider."""

import re

EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


def verity_redact(text: str) -> str:
    return EMAIL.sub("[email]", text)
