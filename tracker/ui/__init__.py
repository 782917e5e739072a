"""The Textual app. It is the only user of Textual, and it knows no rule."""
