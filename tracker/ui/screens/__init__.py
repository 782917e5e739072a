"""What can fill the terminal, one module for each."""
