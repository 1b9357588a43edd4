"""The command line: a module for each command, which imports its needs only when run."""
