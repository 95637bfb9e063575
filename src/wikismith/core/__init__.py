"""Records, ids, table schemas, settings and errors."""
