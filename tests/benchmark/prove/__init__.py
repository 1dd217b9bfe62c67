"""Measures `prove` on public suites, which it clones and installs in the user's cache.

Each test stands for a requirement, and so does each run of three neighbours. Then the exact assertions of the
suite are loosened by rule, and the tests that have no other check left are proved again.
"""
