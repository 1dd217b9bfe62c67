"""The checks of `shallnot doctor`. Each yields remarks, and none changes a file."""
