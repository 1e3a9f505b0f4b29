"""Cases, their recordings, and the gate over their outcomes."""
