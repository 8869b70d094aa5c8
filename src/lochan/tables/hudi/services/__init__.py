"""Hudi's table services: cleaning, archival, rollback, clustering and savepoints."""
