"""The reports. `json` builds the one that holds everything, and the others are drawn from it."""
