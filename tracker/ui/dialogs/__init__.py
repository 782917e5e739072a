"""The screens that are made of Textual's own widgets. Each is imported when it is first opened."""
