"""The reports. Each is drawn from the one that `json` builds."""
