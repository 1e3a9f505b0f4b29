"""Moved to `matching`."""

from pytest_verity.cassettes.matching import Key, answers, exchange_of, key_of, reply_in

__all__ = ["Key", "answers", "exchange_of", "key_of", "reply_in"]
