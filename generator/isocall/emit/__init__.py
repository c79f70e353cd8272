"""From the model to the C under generated/."""
