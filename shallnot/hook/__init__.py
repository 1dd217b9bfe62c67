"""The end-of-turn hook.

An event goes to `starting` or `stopping`. A stop looks at the `checkout`, has `examining` find out what the
turn did, and has `deciding` turn that into an answer. The `session` remembers the rest.
"""
