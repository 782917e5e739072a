"""Fifth-edition stat blocks: reading their layouts, and understanding their words."""
