"""The one reader of conversations: an app's traffic, its result, a history or a log."""
