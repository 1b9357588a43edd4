"""What users write or record: fights, positions and games."""
