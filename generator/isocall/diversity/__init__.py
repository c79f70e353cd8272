"""How different two builds of a program are."""
