"""One package for each stage. Stages exchange tables, and never import each other."""
