"""ISO-Space elements, and the links between them."""
