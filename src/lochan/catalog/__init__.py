"""Names of databases, tables and views."""
