"""Finds the modern word that an old or careless spelling stands for."""
