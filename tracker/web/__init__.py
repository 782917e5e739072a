"""The players' page, and the server that keeps it live. Nothing here is imported until a fight is shared."""
