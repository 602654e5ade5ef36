"""The event log: its types, reader and writer."""
