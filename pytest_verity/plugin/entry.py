"""The module that pytest loads in every run."""
