"""Delta Connect: the messages behind the `delta-spark` package's `DeltaTable`."""
