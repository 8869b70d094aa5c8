"""The work as peers without Spark SQL do it.

The benchmark imports these modules too, so a function imports the peer's library itself.
"""
