"""From a verdict to files in their destinations."""
