"""The table interface, and what the formats share."""
