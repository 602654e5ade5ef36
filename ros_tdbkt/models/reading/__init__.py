"""Learner logs, from files and tables as their tools and owners wrote them."""
