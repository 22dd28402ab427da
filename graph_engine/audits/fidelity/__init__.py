"""How far judges can be trusted, measured against labels."""
