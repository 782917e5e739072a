"""The commands. One table of them feeds the parser, completion, help and the manual."""
