"""What can be told of a draft with no model: support, values, names, conflicts and coverage."""
