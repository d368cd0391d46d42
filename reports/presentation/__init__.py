"""A report as people read it: sentences, set tables and figures. No Django."""
