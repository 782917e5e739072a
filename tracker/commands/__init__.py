"""The command language: one table of commands feeds the parser, completion, help and the manual."""
