"""From files to graphs, judges and rubrics."""
