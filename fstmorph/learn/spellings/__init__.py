"""Learns from pairs of old and modern spellings how the one becomes the other."""
