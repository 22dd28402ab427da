"""What to fix: gaps in the business's data, and the model's defects."""
