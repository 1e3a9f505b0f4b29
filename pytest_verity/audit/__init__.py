"""The audit: find what the evidence doesn't plainly have, and check the verifier's account of it.

It judges no meaning, and overrules a review only with proof. Read it in this order:

    doubts      find the doubts, with `figures`, `weekdays` and `lookup`
    objections  match accounts to doubts, and say which statements fail
    accounts    check one account, with `working` and `arithmetic`
    citations   tie markers such as [2] to documents
"""
