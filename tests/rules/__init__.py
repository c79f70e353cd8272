"""What holds under every policy and backend; see docs/threat-model.md."""
