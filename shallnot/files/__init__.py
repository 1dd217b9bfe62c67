"""Trees of files, git, YAML, and what is kept between runs. Every path starts at a tree's root."""
