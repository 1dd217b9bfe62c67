"""The one pipeline: Workspace -> Inventory -> Plan -> Evidence -> judge -> Report.

`check`, `gate`, `adopt` and the hook differ only in their plan.
"""
