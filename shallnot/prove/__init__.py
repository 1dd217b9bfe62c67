"""Shows whether a requirement's tests depend on the code.

`choosing` says which requirements and tests to look into. `proving` has each runner's probe trace them and
try the mutants that the judge asks for. `hosting` gives the probes their guarded processes.
"""
