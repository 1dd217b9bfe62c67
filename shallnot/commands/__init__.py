"""One module for each command, with `main(arguments, directory)`: thin callers at the edge."""
