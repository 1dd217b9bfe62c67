"""Runs the earlier versions of edited tests on the new code.

`gate.touching` finds the earlier tests that a change can touch. `running` runs them in a scratch copy, which
`copying` makes, and `fates` settles what each showed. `replaying` puts it together as evidence for the judge.
"""
