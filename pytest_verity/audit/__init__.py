"""The audit: find what the evidence doesn't plainly have, and check the verifier's account of it.

It judges no meaning, and overrules a review only with proof.
"""
