"""What helps a person to write specs: findings, drafts, formatting and completion."""
