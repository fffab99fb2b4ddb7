"""What a review asks of a release beyond the state of a name. Each topic is a function of both."""
