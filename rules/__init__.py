"""The rules of a fight: no screen, no user files, no clock and no randomness of their own."""
