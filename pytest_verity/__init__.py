"""A quality gate for assistants that answer from documents."""
