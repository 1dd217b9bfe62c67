"""The records that flow through shallnot, and the pure rules about them. Nothing here opens a file.

Records that the cache holds are declared with `slots=False`, which makes them much quicker to load.
"""
