"""Stems, inflection classes and their tree, after Lee (2015). `fstmorph.paradigms` is the public face."""
