"""What is learned from logs. Nothing here knows about circuits."""
