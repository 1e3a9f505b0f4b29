"""The built-in providers are listed in `dispatch`."""
