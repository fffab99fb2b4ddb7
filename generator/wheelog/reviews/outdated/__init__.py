"""`outdated`: what is newer than each pin of a lock, and what taking it would mean."""
