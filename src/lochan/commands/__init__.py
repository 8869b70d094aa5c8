"""DDL, DML and maintenance, written once for every format."""
