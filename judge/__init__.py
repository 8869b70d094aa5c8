"""Real Spark, with the real Delta and Hudi libraries, as the judge of what is right."""
