"""Tables: reading, typing and preparing them."""
