"""The only user of TinyDB: fights, the folder that holds them, and the library."""
