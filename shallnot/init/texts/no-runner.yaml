# No test runner was found. While this file is unedited, `shallnot init` completes it once there
# are tests. Or name any command that writes JUnit XML:
#
# tests: [tests]
# test_commands:
#   - run: make test
#     results: [build/junit.xml]
