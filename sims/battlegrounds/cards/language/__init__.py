"""The words that cards are declared in. They build plain data, which `engine` compiles."""
