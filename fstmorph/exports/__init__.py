"""A build in the formats of other tools. None of these needs `hfst`."""
