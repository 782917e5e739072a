"""From typed words to orders: names, slots, the parser and completion."""
