"""What looks after a Delta table: compaction, vacuuming, restoring, cloning and converting."""
