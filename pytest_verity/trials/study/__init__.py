"""What verification buys: one suite, answered three ways and scored by one set of rules."""
