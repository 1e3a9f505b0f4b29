"""The pipeline inside an application: the `Verity` object, policy, traces and the audit trail."""
