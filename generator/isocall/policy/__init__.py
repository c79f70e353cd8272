"""From the model and its overlays to the table that a monitor loads."""
