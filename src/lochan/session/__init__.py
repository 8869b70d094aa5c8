"""One user's settings and temporary views, and the running of a plan."""
