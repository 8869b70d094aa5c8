"""The Spark Connect server."""
