"""What a workspace keeps: the record, tables, manifests and the wiki's history."""
