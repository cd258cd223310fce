"""Learners: functions from data to models that can be printed and inspected."""
