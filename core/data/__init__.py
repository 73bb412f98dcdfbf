"""Tables: reading, typing, preparing and simulating them."""
