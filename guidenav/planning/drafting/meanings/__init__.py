"""What a run of a goal's words could mean. Each module has one kind of evidence."""
