"""What reports and `explain` show."""
